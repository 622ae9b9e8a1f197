"""What `check` found, as text and as Markdown for a pull request."""

import re
from collections import Counter
from collections.abc import Iterator

from balancer.report.studies import signed, signed_span, typed
from balancer.report.text import listing, markdown_text, table, wrapped
from balancer.simulate.equivalence import CHANGED, UNDECIDED, Shift
from balancer.simulate.verdict import percent
from balancer.studies.checking import Check
from balancer.studies.drift import IDENTICAL, MISSING, NEW, PASSING, WRITTEN, Drift

REMARKS = {
    NEW: "not in the baseline",
    MISSING: "in the baseline, but gone",
    UNDECIDED: "too near the tolerance to tell at the cap",
}


def _label(shift: Shift) -> str:
    return f"{shift.name}'s score" if shift.figure == "score" else shift.name


def _movement(shift: Shift) -> str:
    moved = f"{signed(shift.difference)} points ({signed_span(shift.low, shift.high)})"
    return f"{_label(shift)} {percent(shift.before)} → {percent(shift.after)}, {moved}"


def _summary(finding: Drift) -> str:
    if not finding.shifts:
        same = "the same games, one by one" if finding.games else "the same data, code and players"
        return same if finding.status == IDENTICAL else REMARKS.get(finding.status, "")
    score = finding.shifts[0]
    if finding.status == WRITTEN and not finding.differs:
        return f"{_label(score)} {percent(score.after)} in {finding.games:,} games"
    return _movement(score)


def _details(finding: Drift, tolerance: float) -> Iterator[str]:
    if finding.status in (CHANGED, UNDECIDED):
        levels = (it for it in finding.shifts[1:] if finding.status == UNDECIDED or it.changed)
        yield from (_movement(it) for it in levels if max(-it.low, it.high) >= tolerance / 100)
        if finding.status == UNDECIDED:
            yield f"This is {REMARKS[UNDECIDED]}, after {finding.games:,} games."
    if finding.retrained:
        yield "The baseline's players do not show this. Retrained ones do."
    for change in finding.data:
        before, after = ("(none)" if change[key] is None else typed(change[key]) for key in ("before", "after"))
        moved = f"no longer {before}, now {after}" if change["key"].startswith("map (") else f"{before} → {after}"
        yield f"{change['key']}: {moved}"
    others = [part for part in finding.differs if part != "data"]
    if others and finding.status not in PASSING:
        yield f"The {listing(others)} changed."


def _conclusion(check: Check) -> str:
    counts = listing(f"{count} {status}" for status, count in Counter(it.status for it in check.findings).items())
    if check.interrupted:
        return f"Interrupted, with {counts or 'nothing checked'}."
    if check.updated:
        return f"{check.baseline} is up to date: {counts or 'it is empty'}."
    within = f"{counts or 'there is nothing to check'}, at a tolerance of ±{check.tolerance:g} points"
    return f"Passed: {within}." if check.passed else f"Failed: {within}. To accept this, run check with --update."


def check_text(check: Check) -> str:
    rows = [[finding.scenario, finding.status, _summary(finding)] for finding in check.findings]
    lines = [table(rows)]
    for finding in check.findings:
        if details := [wrapped(line, "  ", "  ") for line in _details(finding, check.tolerance)]:
            lines += ["", f"{finding.scenario}: {finding.status}", *details]
    return "\n".join([*lines, "", wrapped(_conclusion(check))]).lstrip()


def _escaped(text: str) -> str:
    """In a pull request, a user's names must not become links, mentions or references either."""
    return re.sub(r"[@#]|:(?=\S)|(?<=www)\.", "\\g<0>\N{ZERO WIDTH SPACE}", markdown_text(text))


def check_markdown(check: Check) -> str:
    lines = ["### Balance check", "", _escaped(_conclusion(check)), "", "| scenario | result | |", "|---|---|---|"]
    for finding in sorted(check.findings, key=lambda it: it.status in PASSING):
        status = finding.status if finding.status in PASSING else f"**{finding.status}**"
        lines.append(f"| {_escaped(finding.scenario)} | {status} | {_escaped(_summary(finding))} |")
    for finding in check.findings:
        if details := [f"- {_escaped(line)}" for line in _details(finding, check.tolerance)]:
            lines += ["", f"#### {_escaped(finding.scenario)}: {finding.status}", "", *details]
    return "\n".join([*lines, ""])
