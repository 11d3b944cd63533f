# Programs for tests/test_gate*.py, and for the figures in docs/gate.md.

PROGRAMS += gate-calls gate-requests gate-cost

gate-calls.sources := crypto-reg-only/tests/guest/gate_calls.c
gate-calls.library := yes
gate-calls.signed := yes

gate-requests.sources := crypto-reg-only/tests/guest/gate_requests.c
gate-requests.library := yes
gate-requests.signed := yes

gate-cost.sources := crypto-reg-only/tests/guest/gate_cost.c crypto-reg-only/tests/plain_tea.c
gate-cost.library := yes
gate-cost.signed := yes
