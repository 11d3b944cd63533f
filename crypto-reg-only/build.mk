# Programs for tests/test_gate*.py.

PROGRAMS += gate-calls
gate-calls.sources := crypto-reg-only/tests/guest/gate_calls.c
gate-calls.library := yes
gate-calls.signed := yes
gate-calls.twin := yes
