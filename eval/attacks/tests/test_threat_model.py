"""docs/threat-model.md names only tests that exist, and leaves no attack out."""

import re
from pathlib import Path

import pytest

from rushmore_attacks import on_files, on_fleet, on_hospital, on_modules, on_service, on_touch

ROOT = Path(__file__).parents[3]
MODEL = (ROOT / "docs/threat-model.md").read_text()


def defined(pattern: str, files) -> set[str]:
    return {name for file in files for name in re.findall(pattern, file.read_text(), re.MULTILINE)}


ATTACKS = defined(r"^ATTACK\((\w+),", ROOT.glob("eval/attacks/suite/*.c"))
ATTACKS |= {a.name for part in (on_files, on_modules, on_touch) for a in part.SCRIPT.attacks}
ATTACKS |= {a.name for part in (on_fleet, on_service, on_hospital) for a in part.ATTACKS}
TESTS = defined(
    r"^def (test_\w+)",
    [*ROOT.glob("tests/*.py"), *ROOT.glob("*/tests/*.py"), *ROOT.glob("eval/*/tests/*.py")],
)


def faults(model: str) -> list[str]:
    threats = re.findall(r"^\| ([A-Z]\d+) \| F\d.*\|(.*)\|$", model, re.MULTILINE)
    named = set(re.findall(r"`([a-z0-9]+(?:_[a-z0-9]+)+)`", model))
    return [
        *(f"{threat} names no test" for threat, shown_by in threats if "`" not in shown_by),
        *(f"{name} does not exist" for name in sorted(named - ATTACKS - TESTS)),
        *(f"{name} is left out" for name in sorted(ATTACKS - named)),
    ]


def test_the_threat_model_matches_the_tests():
    assert faults(MODEL) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("`seal_twice`", "`seal_thrice`", "seal_thrice does not exist"),
        ("`test_channel`", "`test_nothing`", "test_nothing does not exist"),
        ("`rewrite_scu`, ", "", "rewrite_scu is left out"),
        ("`breakpoint_in_gate`", "", "K7 names no test"),
    ],
)
def test_the_check_can_fail(old, new, fault):
    assert fault in faults(MODEL.replace(old, new))
