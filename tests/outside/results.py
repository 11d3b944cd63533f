"""Reads what a suite printed, and compares two boards."""

import re
from collections import Counter

Results = dict[str, str]
"""A case's pass, fail or skip, or a command's exit status, by name."""
Differences = dict[str, tuple[str, str]]
"""The stock board's result and the guarded board's, by name."""

KSELFTEST_SKIP = 4
TAP_LINE = re.compile(r"^(ok|not ok) (\d+)(.*)$", re.MULTILINE)
XTEST_CASE = re.compile(r"^[*o] (regression_\S+) .*\n((?:(?![*o] |  regression_).*\n)*)", re.M)
XTEST_VERDICT = re.compile(r"^  (regression_\S+) (OK|FAILED)$", re.MULTILINE)


def kselftest(command: str, output: str, status: int) -> Results:
    """Cases go by number, since their titles hold addresses. A program without TAP is one case."""
    cases = {
        f"{command} #{number}": _outcome(verdict == "ok", "# SKIP" in title)
        for verdict, number, title in TAP_LINE.findall(output)
    }
    whole = _outcome(status in (0, KSELFTEST_SKIP), status == KSELFTEST_SKIP)
    return (cases or {f"{command} #1": whole}) | {command: f"status {status}"}


def xtest(command: str, output: str, status: int) -> Results:
    """Cases and subcases. xtest calls a skipped one OK, after a remark."""
    skipped = {name for name, remarks in XTEST_CASE.findall(output) if "skip" in remarks.lower()}
    cases = {
        name: _outcome(verdict == "OK", name in skipped)
        for name, verdict in XTEST_VERDICT.findall(output)
    }
    return cases | {command: f"status {status}"}


def _outcome(ok: bool, skipped: bool) -> str:
    if not ok:
        return "fail"
    return "skip" if skipped else "pass"


def differences(stock: Results, guarded: Results) -> Differences:
    names = stock | guarded
    pairs = {name: (stock.get(name, "absent"), guarded.get(name, "absent")) for name in names}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def by_command(results: Results) -> dict[str, Results]:
    commands: dict[str, Results] = {}
    for name, outcome in results.items():
        commands.setdefault(name.partition(" #")[0], {})[name] = outcome
    return commands


def summary(results: Results) -> str:
    counts = Counter(results.values())
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("pass", "fail", "skip"))
