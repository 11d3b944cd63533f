"""The attack suite, as `make attacks` runs it."""

import re
from collections import defaultdict

import pytest

from rushmore_attacks import on_files, on_fleet, on_hospital, on_modules, on_service, suite
from rushmore_board import paths

SOURCES = sorted(paths.ROOT.glob("eval/attacks/suite/*.c"))
ATTACKS = [
    found
    for source in SOURCES
    for found in re.findall(r"^ATTACK\((\w+), .*, (\w+)\)", source.read_text(), re.MULTILINE)
] + [
    (attack.name, "0")
    for attack in (
        *on_files.SCRIPT.attacks,
        *on_modules.SCRIPT.attacks,
        *on_fleet.ATTACKS,
        *on_service.ATTACKS,
        *on_hospital.ATTACKS,
    )
]


@pytest.fixture(scope="module")
def results():
    by_name = defaultdict(list)
    for result in suite.run():
        by_name[result.attack].append(result)
    return by_name


@pytest.mark.parametrize(("name", "flags"), ATTACKS)
def test_attack_is_stopped_only_by_its_defence(results, name, flags):
    assert len(results[name]) == {"KNOWN_LIMIT": 1, "WITHOUT_MONITOR": 3}.get(flags, 2)
    for result in results[name]:
        assert result.passed, f"{result.text}\n{result.log}"
