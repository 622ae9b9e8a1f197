"""The results of compare, sweep, tactics and solve, as text."""

import functools
import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from balancer.report.text import heading, listing, provenance_line, table, wrapped
from balancer.simulate.pairs import Difference
from balancer.simulate.results import Results
from balancer.simulate.verdict import percent, players_phrase, span
from balancer.studies.comparing import Comparison
from balancer.studies.solving import Fix, Solution
from balancer.studies.sweeping import Crossing, Sweep
from balancer.studies.terms import Study
from balancer.studies.worth import Worth

FIXED_PLAYERS = "The veterans were not retrained for the changes"
LUCKY_RANGES = 1.3
"""Lord's test at 95%: the mean of three trainings is beyond luck if it is this many times their range."""


def signed(value: float, scale: float = 100, digits: int = 1) -> str:
    return f"{scale * value:+.{digits}f}" if value else "0"


def signed_span(low: float, high: float, scale: float = 100, digits: int = 1) -> str:
    return f"{signed(low, scale, digits)} to {signed(high, scale, digits)}"


def typed(value: Any) -> str:
    """A value as `--set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def _opening(results: Results) -> str:
    return players_phrase(results) + ", on a stand-in map" * (results.scenario.spec.provenance.map == "stand-in")


def _has_spread(results: Results) -> bool:
    return len(results.match.lineup) > 1


def _figures(rows: list[list[str]], results: Results, labels: int = 1) -> str:
    """A table whose last column, the spread across trainings, is left out where there is only one."""
    rows = [row if _has_spread(results) else row[:-1] for row in rows]
    return table(rows, right=range(labels, len(rows[0])))


def _closing(study: Study, games: str) -> list[str]:
    return [
        f"{provenance_line(study.scenario)}.",
        f"{'Interrupted. ' * study.interrupted}{games}, seed {study.terms.seed}.",
    ]


@functools.singledispatch
def study_text(study: Study) -> str:
    raise TypeError(f"there is no text for {type(study).__name__}")


def comparison_sentence(comparison: Comparison) -> str:
    scenario, opening = comparison.scenario, _opening(comparison.after)
    side = max(scenario.sides, key=lambda side: comparison.score(side).difference)
    title, moved = scenario.side_title(side), comparison.score(side)
    if comparison.before.digest == comparison.after.digest:
        return f"{opening}, every game is the same in both: the difference is exactly 0."
    spread = f"; {signed_span(moved.lowest, moved.highest)} across trainings" * _has_spread(comparison.after)
    figure = f"from {percent(moved.before)} to {percent(moved.after)}, {signed(moved.difference)} points"
    figure += f" ({signed_span(moved.low, moved.high)}{spread})"
    if comparison.favours:
        is_luck = comparison.retrained and moved.difference < LUCKY_RANGES * (moved.highest - moved.lowest)
        caution = " The trainings differ enough that this could be their luck." * is_luck
        return f"{opening}, the change favours {title}, whose score goes {figure}.{caution}"
    doubt = "separately trained players disagree" if moved.low > 0 else "that is within the luck of the dice"
    return f"{opening}, the change favours neither side clearly: {title}'s score goes {figure}, and {doubt}."


def _difference_row(comparison: Comparison, moved: Difference, is_clear: bool) -> list[str]:
    is_share = moved.figure in ("score", "level")
    is_of_side = moved.figure in ("score", "losses")
    label = f"{moved.figure.title()}: {comparison.scenario.side_title(moved.name)}" if is_of_side else moved.name
    form = (100, 1) if is_share else (1, 2)
    return [
        label or "Turns",
        *(percent(value) if is_share else f"{value:.2f}" for value in (moved.before, moved.after)),
        signed(moved.difference, *form) + (" *" if is_clear else "  "),
        signed_span(moved.low, moved.high, *form),
        signed_span(moved.lowest, moved.highest, *form),
    ]


@study_text.register
def _comparison(comparison: Comparison) -> str:
    before, after = comparison.before, comparison.after
    rows = [["", "before", "after", "change  ", "95% interval", "across trainings"]]
    clear = comparison.pair.moved()
    rows += [_difference_row(comparison, it, (it.figure, it.name) in clear) for it in comparison.pair.differences()]
    is_stale = comparison.terms.trains(before.scenario) and not (comparison.retrained or comparison.pair.is_one_match)
    sources = provenance_line(after.scenario)
    return "\n".join([
        wrapped(f"Before: {heading(before.scenario)}, {before.verdict.word}", hanging="  "),
        wrapped(f"After:  {heading(after.scenario)}, {after.verdict.word}", hanging="  "),
        wrapped(comparison.sentence),
        "",
        _figures(rows, after),
        "",
        "* marks what clearly moved." + f" {FIXED_PLAYERS}." * is_stale,
        *([f"After: {sources}."] if sources != provenance_line(before.scenario) else []),
        *_closing(comparison, f"{comparison.pair.count:,} games of each"),
    ])  # fmt: skip


def _crossing_words(crossing: Crossing) -> str:
    where = "".join(f"With {key} = {typed(value)}: " for key, value in crossing.where.items())
    near = f", near {crossing.at:.3g}" if crossing.at is not None else ""
    start, end = map(typed, crossing.between)
    return f"{where}between {crossing.key} = {start} and {end}{near}" + " (unconfirmed)" * (not crossing.confirmed)


def _sweep_line(swept: Sweep, results: Results) -> str:
    (key,), rows = swept.keys, []
    for row in swept.rows():
        players = "retrained" if row["retrained"] else "fixed" * swept.terms.trains(swept.scenario)
        figures = percent(row["score"]), span(row["low"], row["high"]), percent(row["draws"] + row["unfinished"])
        rows.append([typed(row[key]), players, *figures, span(row["lowest"], row["highest"])])
    header = [key, "players" * any(row[1] for row in rows), "score", "95% interval", "undecided", "across trainings"]
    return _figures([header, *rows], results, labels=2)


def _sweep_grid(swept: Sweep, results: Results) -> str:
    (down, rows_values), (across, columns) = swept.values.items()
    ends = {cell for axis in (0, 1) for *pair, _ in swept.crossed(axis) for cell in pair}

    def entry(cell: tuple[int, int]) -> str:
        if (excess := swept.excess(cell)) is None:
            return ""
        score = f"{100 * (excess + swept.target):.1f}" + "r" * (cell in swept.retrained)
        return f"[{score}]" if cell in ends else f"{score} "

    grid = [["", *(f"{typed(value)} " for value in columns)]]
    grid += [[typed(it), *(entry((row, at)) for at in range(len(columns)))] for row, it in enumerate(rows_values)]
    dice = max(max(row["high"] - row["score"], row["score"] - row["low"]) for row in swept.rows())
    spread = max(row["highest"] - row["lowest"] for row in swept.rows())
    notes = f"Brackets mark crossings. Each 95% interval lies within {100 * dice:.1f} points of its score."
    notes += f" Trainings differ by up to {100 * spread:.1f} points." * _has_spread(results)
    notes += " An r marks retrained players." * bool(swept.retrained)
    return "\n".join([f"Down: {down}. Across: {across}.", table(grid, right=range(len(grid[0]))), wrapped(notes)])


@study_text.register
def _sweep(swept: Sweep) -> str:
    results = next(iter((swept.screened or swept.retrained).values()))
    title, target = swept.scenario.side_title(swept.side), f"{100 * swept.target:g}%"
    crossings = [wrapped(f"{_crossing_words(crossing)}.", "  ", "  ") for crossing in swept.crossings]
    return "\n".join([
        heading(swept.scenario),
        wrapped(f"{_opening(results)}, {title}'s score by {listing(swept.keys)}:"),
        "",
        (_sweep_line if len(swept.keys) == 1 else _sweep_grid)(swept, results),
        "",
        f"The score crosses {target}:" if crossings else f"The score does not cross {target} among these values.",
        *crossings,
        *_closing(swept, f"{results.count:,} games at each value"),
    ])  # fmt: skip


def _worth_row(worth: Worth, row: Mapping[str, Any]) -> list[str]:
    title = worth.scenario.side_title(row["side"])
    words = row["words"].replace(f" for {title}", "") + " (changes no game)" * row["same_games"]
    spans = signed_span(row["low"], row["high"]), signed_span(row["lowest"], row["highest"])
    return [title, words, signed(row["difference"]), *spans]


@study_text.register
def _worth(worth: Worth) -> str:
    if not (rows := worth.rows()):
        return f"{heading(worth.scenario)}\nThere are no {worth.subject} to measure."
    results, scenario = worth.trials[0].pair.before, worth.scenario
    scores = listing(
        f"{scenario.side_title(side)} scores {percent(results.score(side).value)}" for side in scenario.sides
    )
    what = (
        "each change adds to its own side's score" if worth.subject == "units" else "a side loses without each tactic"
    )
    header = ["", "", "points", "95% interval", "across trainings"]
    is_stale = worth.terms.trains(scenario) and not worth.retrained
    return "\n".join([
        heading(scenario),
        wrapped(f"{_opening(results)}, {scores}. This is what {what}:"),
        "",
        _figures([header, *(_worth_row(worth, row) for row in rows)], results, labels=2),
        "",
        *([f"{FIXED_PLAYERS}."] if is_stale else []),
        *_closing(worth, f"{results.count:,} games of each"),
    ])  # fmt: skip


def _score_words(results: Results, side: str) -> str:
    score, low, high = results.score(side)
    spread = f"; {span(*results.spread(side))} across trainings" * _has_spread(results)
    return f"{percent(score)} ({span(low, high)}{spread})"


def _hollow(results: Results) -> str:
    if not results.verdict.is_hollow:
        return ""
    undecided = percent((results.draws + results.unfinished) / results.count)
    return f" But that is not balance: {undecided} of games are drawn or unfinished. Change the victory conditions."


def solution_sentence(solution: Solution) -> str:
    title, target = solution.scenario.side_title(solution.side), f"{100 * solution.target:g}%"
    now = f"{_opening(solution.before)}, {title} scores {_score_words(solution.before, solution.side)}"
    near = f"within {100 * solution.within:g} points of {target}"
    if solution.needs_no_change:
        return f"{now}, which is already {near}.{_hollow(solution.before)}"
    if best := solution.best:
        score = percent(best.results.score(solution.side).value)
        smallest = "The smallest fix" if best.confirmed else "The smallest unconfirmed fix"
        return f"{now}. {smallest} gives {score}: {best.words}.{_hollow(best.results)}"
    if solution.interrupted:
        return f"{now}. No fix had been found when the search was interrupted."
    return f"{now}. Nothing in reach brings that {near}."


def _fix_lines(solution: Solution, fixes: list[Fix], title: str) -> Iterator[str]:
    yield from ["", title] * bool(fixes)
    for fix in fixes:
        remarks = ", but it adds too many draws or stalls" * fix.adds_draws + ", unconfirmed" * (not fix.confirmed)
        yield wrapped(f"{fix.words}: {_score_words(fix.results, solution.side)}{remarks}", "  ", "  ")
        yield "      " + " ".join("--set " + shlex.quote(f"{key}={typed(value)}") for key, value in fix.changes.items())


@study_text.register
def _solution(solution: Solution) -> str:
    screened = f"{solution.candidates:,} changes screened in {solution.screening_games:,} games; " * bool(
        solution.fixes
    )
    return "\n".join([
        heading(solution.scenario),
        wrapped(solution.sentence),
        *_fix_lines(solution, [fix for fix in solution.fixes if fix.reached], "Fixes, smallest first:"),
        *_fix_lines(solution, [fix for fix in solution.fixes if not fix.reached], "Tried, and missed:"),
        "",
        *_closing(solution, f"{screened}{solution.before.count:,} games for each score"),
    ])  # fmt: skip
