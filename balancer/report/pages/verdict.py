"""Is it fair, and how far can that be trusted?"""

from collections.abc import Iterator
from functools import partial

from balancer.report import plots
from balancer.report.document import Block, Heading, Picture, Table, Text
from balancer.report.pages.words import chance, counted, shift, with_interval
from balancer.report.plots.games import level_figures
from balancer.report.text import listing, provenance_line
from balancer.simulate.results import Results
from balancer.simulate.verdict import percent, span
from balancer.studies.findings import Report
from balancer.studies.ladder import TRAINED
from balancer.studies.sensitivity import first_score, leaning, overturns

RULINGS_NAMED = 3
UNUSUAL = 0.05
UNINFORMATIVE_SCORE = 90
"""Where either side scores more than this, a probe can show little."""


def doubts(report: Report) -> list[str]:
    """What the favoured side depends on."""
    factors = {case.factor for case in report.cases if case.overturns}
    found = [words for it, words in (("skill", "the players' skill"), ("map", "the map")) if it in factors]
    rulings = dict.fromkeys(reading.name for reading, _ in report.upsets)
    if len(rulings) > RULINGS_NAMED:
        return [*found, f"{len(rulings)} doubtful rulings"]
    return found + [f"the ruling {name}" for name in rulings]


def opening(report: Report) -> str:
    sentence, found = report.results.verdict.sentence, doubts(report)
    if not found:
        return sentence
    joint = "; the answer also" if report.results.verdict.word == "undecided" else ", but who is favoured"
    return f"{sentence.removesuffix('.')}{joint} depends on {listing(found)}."


def outcome(results: Results) -> Iterator[Block]:
    scenario = results.scenario
    scores = " and ".join(f"{scenario.side_title(it)} {with_interval(results.score(it))}" for it in scenario.sides)
    low, high = scenario.spec.band
    yield Text(
        f"Over {results.count:,} games the scores are {scores}. A win counts 1 and a draw or an unfinished game ½, and "
        f"{low:g}–{high:g}% is balanced. Brackets hold 95% intervals."
    )
    yield Picture("levels", "How the games end.", partial(plots.levels, results))
    rows = [
        [name, f"{it['games']:,}", percent(it["share"]), span(it["low"], it["high"])]
        for name, it in level_figures(results)
    ]
    yield Table(["Victory level", "Games", "Share", "95% interval"], rows)


def fairness(report: Report) -> Iterator[Block]:
    yield Heading("Is it fair?")
    yield Text(opening(report), "verdict")
    yield from outcome(report.results)


def _what_moves_it(report: Report) -> Iterator[str]:
    base, (title, other) = report.results, map(report.scenario.side_title, report.scenario.sides)

    def finding(results: Results) -> str:
        score = first_score(results).value
        words = {1: f"favours {title}", 0: "is balanced", -1: f"favours {other}"}[leaning(report.scenario, score)]
        return f"{title} scores {percent(score)}, which {words}."

    for level, results in report.equals.items():
        if level != "random" and overturns(results, base):
            yield f"Between {level} players, {finding(results)}"
    if report.maps:
        scores, upsets = [first_score(it).value for it in report.maps], sum(overturns(it, base) for it in report.maps)
        yield (
            f"On {len(scores)} generated maps {title} scores from {min(scores):.0%} to {max(scores):.0%}, and "
            f"{upsets or 'none'} of them clearly {'lean' if upsets > 1 else 'leans'} another way."
        )
    for reading, pair in report.upsets:
        yield f"With {reading.words}, {finding(pair.after)}"
    if not any(case.overturns for case in report.cases if case.factor != "map"):
        yield "Neither skill nor any doubtful ruling clearly changes who is favoured."


def who_played(report: Report, what: str) -> str:
    if not {*TRAINED} & {*report.results.skills.values()}:
        return f"These players are not trained for any one scenario, so the same ones played {what}."
    if report.depth.retrains:
        return f"The players were retrained for {what}."
    return f"The scenario's own players played {what} without retraining; a thorough report retrains them."


def _rulings(report: Report) -> Iterator[Block]:
    yield Heading("Doubtful rulings", 3)
    first, idle = report.scenario.sides[0], []
    rows: list[list[str]] = []
    for reading, pair in report.rulings:
        moved = pair.difference("score", first)
        if pair.before.digest == pair.after.digest:
            idle.append(reading.words)
        else:
            about = "" if rows and rows[-1][0].startswith(f"{reading.name} =") else reading.about
            rows.append([reading.words, about, shift(moved.difference, moved.low, moved.high)])
    if rows:
        yield Table(["Other reading", "The ruling", f"Points for {report.scenario.side_title(first)}"], rows, 2)
    if idle:
        yield Text(f"No game changes with {listing(idle, 'or')}.", "note")


def _exploitability(report: Report) -> Iterator[Block]:
    yield Heading("What the players miss", 3)
    if not report.exploitability:
        yield Text(
            "The exploitability of these players has not been measured, so a better plan than theirs may exist for "
            "either side. For veterans, a thorough report measures it, and so does balancer train --probe."
        )
        return
    yield Text(
        "If a side gains much by trying harder while its opponent does not, the verdict describes the players more "
        "than the scenario. These are the points that each side gained, with stalled games counted against it."
    )
    rows = [
        [
            report.scenario.side_title(side)
            + " (too lopsided to tell)" * (max(it.score, 100 - it.score) > UNINFORMATIVE_SCORE),
            *(shift(probe.gain / 100, probe.low / 100, probe.high / 100) for probe in (it.retrained, it.master)),
        ]
        for side, it in report.exploitability.items()
    ]
    yield Table(["Side", "Retrained alone", "Played by a master"], rows)


def _record(report: Report) -> Iterator[Block]:
    scenario, (*wins, draws) = report.scenario, report.record.values()
    parts = [
        f"{counted(count, 'win')} for {scenario.side_title(side)}"
        for side, count in zip(scenario.sides, wins, strict=True)
    ]
    odd = [level for level, it in report.likelihoods.items() if it.as_unusual < UNUSUAL]
    judgement = (
        f"would be unusual between {listing(odd, 'or')} players" if odd else "is ordinary at every level of skill"
    )
    yield Heading("Your own games", 3)
    yield Text(f"A record of {listing(parts + [counted(draws, 'draw')] * bool(draws))} {judgement}.")
    rows = [[level, *map(chance, it)] for level, it in report.likelihoods.items()]
    yield Table(["Both players", "Chance of exactly this record", "Of one at least as unusual"], rows)


def sensitivity(report: Report) -> Iterator[Block]:
    title = report.scenario.side_title(report.scenario.sides[0])
    yield Text(" ".join(_what_moves_it(report)))
    caption = (
        "Grey marks a balanced score. Lines are 95% intervals, or for trainings their range. Small dots are single "
        "trainings or maps."
    )
    yield Picture("sensitivity", caption, partial(plots.sensitivity, report))
    rows = [[case.words, f"{case.games:,}", with_interval(case.score)] for case in report.cases]
    yield Table(["Case", "Games", f"Score for {title}"], rows, folded="The chart's figures")
    if varied := ["each map"] * bool(report.maps) + ["each ruling"] * bool(report.rulings):
        yield Text(who_played(report, listing(varied)), "note")


def trust(report: Report) -> Iterator[Block]:
    scenario, title = report.scenario, report.scenario.side_title(report.scenario.sides[0])
    yield Heading("How far can I trust that?")
    yield from sensitivity(report)
    yield Heading("Unequal players", 3)
    yield Picture("skills", f"The score for {title} in each pairing.", partial(plots.skill_matrix, report))
    if report.rulings:
        yield from _rulings(report)
    yield from _exploitability(report)
    if report.record:
        yield from _record(report)
    yield Heading("Where the scenario comes from", 3)
    yield Text(f"{provenance_line(scenario)}. {scenario.spec.provenance.notes}")
