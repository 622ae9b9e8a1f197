"""Is it a good game, and why does it come out as it does?"""

from collections.abc import Iterator
from functools import partial

from balancer.report import plots
from balancer.report.document import Block, Gallery, Heading, Picture, Table, Text
from balancer.report.pages.words import counted, shift, with_interval
from balancer.report.text import listing
from balancer.scenario.files import slug
from balancer.simulate.intervals import rate
from balancer.simulate.results import Results
from balancer.simulate.verdict import percent
from balancer.studies.composition import purchases, unit_figures
from balancer.studies.findings import Report
from balancer.studies.forecast import BEHIND, DECIDED
from balancer.studies.sensitivity import ladder_of

PURCHASES_SHOWN = 4
UNIT_COLUMNS = {
    "fielded": "Field\N{SOFT HYPHEN}ed",
    "destroyed": "Lost",
    "damaged": "Dam\N{SOFT HYPHEN}aged",
    "exited": "Ex\N{SOFT HYPHEN}ited",
    "survivors": "Left in a win",
    "attacks": "At\N{SOFT HYPHEN}tacks",
    "hits": "Hits",
    "kills": "Kills",
}


def length_words(results: Results) -> str:
    turns = results.to_dict()["turns"]
    if turns["p05"] == turns["p95"]:
        return f"Nearly every game lasts {counted(turns['median'], 'turn')}."
    return "A game lasts {mean:.1f} turns on average, and nine in ten last from {p05} to {p95}.".format(**turns)


def _tension(report: Report) -> Iterator[str]:
    forecast = report.forecast
    if report.decided_by is None:
        yield "None of the games that were examined had a winner."
        return
    when = f"by the end of turn {report.decided_by}" if report.decided_by else "before the first move"
    yield f"Half of the games that are won are decided {when}."
    yield f"The winner comes from behind in {with_interval(forecast.comebacks)}."


def _endings(results: Results) -> str:
    stalls = f"{with_interval(rate(results.unfinished, results.count))} of games stall, still undecided at the cap"
    draws = f"{with_interval(rate(results.draws, results.count))} are drawn" if results.draws else "none is drawn"
    return f"{stalls if results.unfinished else 'No game stalls'}, and {draws}."


def _skill_and_luck(report: Report) -> Iterator[Block]:
    *lower, best = ladder_of(report.results)
    edges = {level: edge for level in reversed(lower) if (edge := report.edge(best, level))}
    if edges:
        yield Heading("Skill against luck", 3)
        scores = listing(f"{with_interval(edge)} against a {level} player" for level, edge in edges.items())
        yield Text(
            f"Taking each side in turn, a {best} player scores {scores}. It would be 50% if only luck and the choice "
            "of sides mattered, and 100% if only skill did."
        )


def quality(report: Report) -> Iterator[Block]:
    yield Heading("Is it a good game?")
    yield Text(" ".join([length_words(report.results), *_tension(report), _endings(report.results)]))
    pictures = [Picture("lengths", "When games end.", partial(plots.lengths, report.results))]
    if report.decided_by is not None:
        pictures.append(Picture("decided", "When they are decided.", partial(plots.decided, report)))
    yield Gallery(pictures)
    yield Text(
        f"In {len(report.histories.games):,} games the result was forecast after each turn, from losses, points and "
        f"positions. A game is decided once its winner's forecast stays above {DECIDED:.0%}. He has come from behind "
        f"if it was ever below {BEHIND:.0%}, which includes an underdog who starts there.",
        "note",
    )
    yield from _skill_and_luck(report)


def unit_table(results: Results, side: str, combat: dict[tuple[str, str], dict[str, float]] | None = None) -> Table:
    """Means for a game. A column with nothing in it is left out."""
    units = {kind: it | (combat or {}).get((side, kind), {}) for kind, it in unit_figures(results, side).items()}
    columns = [key for key in UNIT_COLUMNS if key == "destroyed" or any(it.get(key) for it in units.values())]
    rows = [[results.scenario.unit_title(kind), *(f"{it[key]:.1f}" for key in columns)] for kind, it in units.items()]
    if len(rows) > 1:
        rows.append(["All", *(f"{sum(it[key] for it in units.values()):.1f}" for key in columns)])
    return Table([results.scenario.side_title(side), *(UNIT_COLUMNS[key] for key in columns)], rows)


def _purchases(report: Report) -> Iterator[Block]:
    scenario = report.scenario
    bought = {side: found for side in scenario.sides if (found := purchases(report.histories, side))}
    if bought:
        yield Heading("The usual purchases", 3)
    for side, found in bought.items():
        rows = [
            [
                listing(f"{count}\N{NBSP}×\N{NBSP}{scenario.unit_title(kind)}" for kind, count in it.units.items())
                or "nothing",
                percent(it.share),
                with_interval(it.score),
            ]
            for it in found[:PURCHASES_SHOWN]
        ]
        yield Table([f"{scenario.side_title(side)} buys", "Games", "Its score"], rows)


def _tactics(report: Report) -> Iterator[Block]:
    frame = report.tactics.frame
    yield Heading("What each tactic is worth", 3)
    if not len(frame) or frame.same_games.all():
        yield Text("Denying either side any one tactic changes no game.")
        return
    caption = "The points of score that a side loses when it is denied a tactic, with 95% intervals."
    caption += " Below zero, these players do better without it." * bool((frame.high < 0).any())
    yield Picture("tactics", caption, partial(plots.worth, report.tactics))
    rows = [
        [
            report.scenario.side_title(it.side),
            it.words,
            "never used" if it.same_games else shift(it.difference, it.low, it.high),
        ]
        for it in frame.itertuples()
    ]
    yield Table(["Side", "Tactic", "Points"], rows, 2, folded="The chart's figures")


def _ground(report: Report) -> Iterator[Block]:
    scenario = report.scenario
    yield Heading("The ground", 3)
    yield Picture(
        "map", "The map, with its zones, exits and objectives.", partial(plots.board, scenario, numbered=False), True
    )
    for plot, words in ((plots.starts, "starts"), (plots.movement, "goes, and dies")):
        yield Gallery([
            Picture(
                slug(f"{plot.__name__} {seat} {side}"), f"Where {scenario.side_title(side)} {words}.",
                partial(plot, report, side), is_map=True,
            )
            for seat, side in enumerate(scenario.sides, 1)
        ])  # fmt: skip


def causes(report: Report) -> Iterator[Block]:
    yield Heading("Why?")
    yield Heading("Losses and damage", 3)
    yield from (unit_table(report.results, side, report.histories.combat) for side in report.scenario.sides)
    yield Text(
        "These are means for one game. Those left in a win are the units in play or exited when their side wins. "
        "A hit damages without destroying. Attacks, hits, kills and damage are counted in the first "
        f"{len(report.histories.games):,} games.",
        "note",
    )
    yield Picture("attrition", "How losses mount.", partial(plots.attrition, report))
    yield from _purchases(report)
    yield from _tactics(report)
    yield from _ground(report)
