"""The verdict, which must hold across the dice, the players' trainings and the unfinished games."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from balancer.simulate.intervals import rate

if TYPE_CHECKING:
    from balancer.simulate.results import Results

MOST_UNFINISHED = 0.05
MOST_DRAWN = 0.5


@dataclass(frozen=True)
class Verdict:
    word: str
    """balanced, favours SIDE, undecided, stalls or drawish."""
    sentence: str

    @property
    def is_hollow(self) -> bool:
        """Undecided games count ½ for each side, so they can pass for balance."""
        return self.word in ("stalls", "drawish")


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def span(low: float, high: float) -> str:
    return f"{100 * low:.1f}–{100 * high:.1f}"


def _finding(low: float, high: float, band: tuple[float, float]) -> int | None:
    """1 wholly above the band, -1 wholly below, 0 within, None across an edge."""
    low, high = 100 * low, 100 * high
    return 1 if low > band[1] else -1 if high < band[0] else 0 if band[0] <= low and high <= band[1] else None


def _judged(results: "Results") -> tuple[str, str]:
    scenario, games, unfinished = results.scenario, results.count, results.unfinished
    if unfinished > MOST_UNFINISHED * games:
        return "stalls", f"the scenario stalls: {percent(unfinished / games)} of games hit the cap undecided"
    if results.draws > MOST_DRAWN * games:
        return "drawish", f"the scenario is drawish: {percent(results.draws / games)} of games are drawn"
    first, second = scenario.sides
    band, score, (lowest, highest) = scenario.spec.band, results.score(first), results.spread(first)
    firm, swing = results.wins(first) + results.draws / 2, unfinished / max(games, 1) / 2
    doubts = {
        "more games are needed to tell": (score.low, score.high),
        f"separately trained players give {span(lowest, highest)}%": (lowest, highest),
        "it depends on who would have won the unfinished games": (
            min(rate(firm, games).low, lowest - swing),
            max(rate(firm + unfinished, games).high, highest + swing),
        ),
    }
    finding = _finding(score.low, score.high, band)
    side = second if finding == -1 or (finding is None and score.value < 0.5) else first
    title, its = scenario.side_title(side), results.score(side)
    figure = f"{percent(its.value)} ({span(its.low, its.high)})"
    for reason, (low, high) in doubts.items():
        if finding is None or _finding(low, high, band) != finding:
            reason = reason.replace(span(lowest, highest), span(*results.spread(side)))
            limits = f"a balanced score is {band[0]:g}–{band[1]:g}%"
            return "undecided", f"the balance is undecided: {title} scores {figure}, {limits}, and {reason}"
    if finding == 0:
        return "balanced", f"the scenario is balanced: {title} scores {figure}"
    return f"favours {side}", f"the scenario favours {title}, with a score of {figure}"


def players_phrase(results: "Results") -> str:
    skills = results.skills
    if len(set(skills.values())) == 1:
        phrase = f"Between {next(iter(skills.values()))} players"
    else:
        phrase = "With " + " against ".join(
            f"a {skill} {results.scenario.side_title(s)}" for s, skill in skills.items()
        )
    for side, tactics in results.forbidden.items():
        phrase += f", with {results.scenario.side_title(side)} denied {' and '.join(tactics)}"
    return phrase


def verdict_on(results: "Results") -> Verdict:
    word, finding = _judged(results)
    ground = ", on a stand-in map" if results.scenario.spec.provenance.map == "stand-in" else ""
    return Verdict(word, f"{players_phrase(results)}{ground}, {finding}.")
