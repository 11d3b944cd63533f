# Programs for tests/test_gate*.py.

PROGRAMS += gate-calls gate-requests

gate-calls.sources := crypto-reg-only/tests/guest/gate_calls.c
gate-calls.library := yes
gate-calls.signed := yes

gate-requests.sources := crypto-reg-only/tests/guest/gate_requests.c
gate-requests.library := yes
gate-requests.signed := yes
