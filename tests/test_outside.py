"""Suites that others wrote give the same results with the monitor as without it."""

import pytest
from outside import results, runner
from outside.parts import KSELFTESTS, PARTS


@pytest.mark.long
@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.name)
def test_outside_suite_agrees_with_the_stock_board(part, record_property):
    stock, guarded = (runner.run(part, mode) for mode in ("unauthenticated", "authenticated"))
    for name, found in (("stock", stock), ("guarded", guarded)):
        record_property(name, results.summary(found))
        print(f"{part.name}, {name}: {results.summary(found)}")

    assert results.differences(stock, guarded) == part.differences, f"see {runner.LOGS}"
    assert list(guarded.values()).count("pass") >= part.least_passes, f"see {runner.LOGS}"


@pytest.mark.long
@pytest.mark.parametrize("part", KSELFTESTS, ids=lambda part: part.name)
def test_outside_suite_as_shielded_apps_differs_only_as_listed(part, tmp_path):
    apps = part.programs.as_apps(part.folder, tmp_path)
    both = [runner.run(part, mode, apps) for mode in ("unauthenticated", "authenticated")]
    print(f"{part.name}, stock and shielded: {'; '.join(map(results.summary, both))}")

    stock, shielded = map(results.by_command, both)
    differing = {c: results.summary(found) for c, found in shielded.items() if found != stock[c]}
    assert differing == part.as_apps, f"see {runner.LOGS}"
    assert list(both[0].values()).count("pass") >= part.least_passes, f"see {runner.LOGS}"


def test_tap_is_read_case_by_case():
    output = "1..4\nok 1 at 0x7000\nnot ok 2 b\n# ok 9 a remark\nok 3 # SKIP c\nok 4 # XFAIL d\n"
    assert results.kselftest("t", output, 1) == {
        "t": "status 1",
        "t #1": "pass",
        "t #2": "fail",
        "t #3": "skip",
        "t #4": "pass",
    }


@pytest.mark.parametrize(("status", "outcome"), [(0, "pass"), (4, "skip"), (139, "fail")])
def test_a_program_without_tap_is_judged_by_its_status(status, outcome):
    assert results.kselftest("t", "[OK]\n", status)["t #1"] == outcome


def test_xtests_skips_are_not_passes():
    output = (
        "* regression_1 A\n"
        "o regression_1.1 B\nSM3 not supported: skip subcase\n  regression_1.1 OK\n"
        "o regression_1.2 C\n  regression_1.2 OK\n"
        "  regression_1 OK\n"
        "* regression_2 D\nx.c:1: res has an unexpected value\n  regression_2 FAILED\n"
        "1 test case was skipped\n"
    )
    assert results.xtest("xtest", output, 1) == {
        "xtest": "status 1",
        "regression_1": "pass",
        "regression_1.1": "skip",
        "regression_1.2": "pass",
        "regression_2": "fail",
    }


def test_a_case_that_one_board_never_reached_is_a_difference():
    stock = {"same": "fail", "changed": "pass", "lost": "pass"}
    guarded = {"same": "fail", "changed": "skip", "new": "pass"}
    assert results.differences(stock, guarded) == {
        "changed": ("pass", "skip"),
        "lost": ("pass", "absent"),
        "new": ("absent", "pass"),
    }
