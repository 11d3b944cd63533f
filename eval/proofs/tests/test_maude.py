"""The attacker's rules, and that a search passes only if it was whole and found every goal."""

import pytest

from rushmore_board.common.errors import ToolError
from rushmore_proofs import maude, protocols
from rushmore_proofs.proof import source_text

ATTACKER = source_text(maude.ATTACKER, None)


def model(rules: str = "") -> str:
    return f"""{ATTACKER}
    mod TINY is
      protecting WORLD .
      ops a b c : -> Secret [ctor] .
      op at : Nat -> Party [ctor] .
      eq start = {{ none | at(0) | nothing }} .
      crl {{ none | at(N:Nat) | nothing }} => {{ none | at(s N:Nat) | nothing }} if N:Nat < 3 .
      {rules}
    endm"""


def verdict_at(step: int, verdict: str) -> str:
    return f"rl {{ none | at({step}) | nothing }} => {verdict} .\n"


@pytest.mark.parametrize(
    ("seen", "wanted", "is_known"),
    [
        ("a ; b", "b ; hash(a)", True),
        ("hash(a)", "a", False),
        ("aead(a, 0, empty, b)", "b", False),
        ("aead(a, 0, empty, b) ; a", "b", True),
        ("aead(hash(b), 0, empty, c) ; aead(a, 0, empty, b) ; a", "c", True),
        ("aead(a, 0, empty, b)", "aead(a, 1, empty, b)", False),
        ("aead(hkdf2(empty, shared(a, b)), 0, empty, c)", "c", False),
        ("aead(hkdf2(empty, shared(a, b)), 0, empty, c) ; b", "c", True),
        ("hkdf1(a, b)", "hkdf2(a, b)", False),
        ("a ; b", "hkdf1(a, b) ; mac(a, b) ; sign(a, b) ; aead(a, 7, b, b)", True),
        ("mac(a, b) ; sign(a, c)", "b ; c", True),
        ("mac(a, b) ; c", "mac(a, c)", False),
        ("sign(a, b) ; c", "sign(a, c)", False),
    ],
)
def test_what_the_attacker_derives(seen, wanted, is_known):
    answer = maude.run(model(), f"reduce knows({wanted}, learn({seen}, none))")
    assert f"result Bool: {str(is_known).lower()}\n" in answer


def test_a_search_gives_its_states_its_attacks_and_what_it_missed():
    rules = [
        (3, 'broken("last")'),
        (4, 'broken("no")'),
        (2, 'reached("two")'),
        (5, 'reached("five")'),
    ]
    tiny = model("".join(verdict_at(*rule) for rule in rules))
    assert maude.search(tiny) == (4, ["last"], ["five"])
    assert (maude.can_break(tiny, "last"), maude.can_break(tiny, "no")) == (True, False)


def test_a_rule_that_maude_drops_is_an_error():
    with pytest.raises(ToolError, match="maude failed"):
        maude.search(model(verdict_at(3, 'brokn("misspelt")')))


def test_a_search_that_does_not_end_is_an_error(monkeypatch):
    monkeypatch.setattr(maude, "TIMEOUT_SECONDS", 1)
    with pytest.raises(ToolError, match="nothing is proved"):
        maude.search(model().replace("N:Nat < 3", "true"))


def test_a_search_that_maude_leaves_is_an_error():
    with pytest.raises(ToolError, match="did not finish"):
        maude.search(model() + "\nquit")


@pytest.mark.parametrize("proof", protocols.PROOFS, ids=lambda proof: proof.name)
def test_each_claim_has_a_bug_that_breaks_it(proof):
    assert set(maude.verdicts(proof.model(), "broken")) <= {bug.causes for bug in proof.bugs}
