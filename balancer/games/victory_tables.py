"""Turns victory conditions into counters that the kernel keeps as it plays, and tests on those counters."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from balancer.kernel.limits import MAX_COUNTERS, MAX_TURNS, POINT, SIDES
from balancer.kernel.state import LEDGERS, NEITHER, Ledger
from balancer.kernel.tables import UNBOUNDED, Clause, Counter, Operation, Step, Term, Victory
from balancer.scenario.aims import picked_objectives, unit_amounts
from balancer.scenario.conditions import Award, Condition, Selection
from balancer.scenario.scenario import Scenario

LEDGERS_OF = {
    "fielded": [Ledger.FIELDED],
    "destroyed": [Ledger.DESTROYED],
    "exited": [Ledger.EXITED],
    "remaining": [Ledger.REMAINING],
    "surviving": [Ledger.REMAINING, Ledger.EXITED],
}
WHOLE = 10_000
"""Shares are compared in hundredths of a percent."""


def _span(bound: str, number: float) -> dict[str, int]:
    """The integers that meet a bound."""
    number = round(number, 6)
    low = {"at_least": math.ceil(number), "more_than": math.floor(number) + 1}.get(bound, -UNBOUNDED)
    high = {"at_most": math.floor(number), "fewer_than": math.ceil(number) - 1}.get(bound, UNBOUNDED)
    return {"low": low, "high": high}


class VictoryBuilder:
    def __init__(self, scenario: Scenario, zone: Callable[[list[str]], int]) -> None:
        self.scenario, self.spec, self.zone = scenario, scenario.spec, zone
        self.terms: list[tuple[int, dict[str, Any], np.ndarray]] = []
        self.site_amounts = np.zeros((len(self.spec.objectives), NEITHER + 1, MAX_COUNTERS), np.int32)
        self.counters: dict[str, int] = {}
        self.steps: list[dict[str, Any]] = []

    def _count(self, counter: int, measure: str, side: str, selection: Selection, amounts: Any, **turns: int) -> None:
        """Have a counter gain `amounts` (by kind, or for any objective) as the measure grows."""
        seat = self.scenario.sides.index(side)
        if measure == "held":
            self.site_amounts[picked_objectives(self.scenario, selection).nonzero()[0], seat, counter] += amounts
            return
        names = [name for _, _, name, _ in self.spec.all_groups()]
        groups = sum(1 << index for index, name in enumerate(names) if name in (selection.groups or names))
        zone = self.zone(selection.by if measure == "exited" and selection.by else ["anywhere"])
        term = {"groups": groups, "counter": counter, "zone": zone, "from_turn": 0, "to_turn": MAX_TURNS} | turns
        self.terms += [(seat * LEDGERS + ledger, term, np.rint(amounts)) for ledger in LEDGERS_OF[measure]]

    def _counter(self, measure: str, side: str, condition: Condition) -> int:
        key = repr([measure, side, condition.adding, *(getattr(condition, name) for name in Selection.model_fields)])
        if key not in self.counters:
            self.counters[key] = Counter.ZERO + 1 + len(self.counters)
            amounts = POINT if measure == "held" else POINT * unit_amounts(self.scenario, condition, condition.adding)
            self._count(self.counters[key], measure, side, condition, amounts)
        return self.counters[key]

    def _award(self, award: Award) -> None:
        counter = Counter.POINTS + self.scenario.sides.index(award.side)
        if award.for_ == "held":
            self._count(counter, "held", award.side, award, round(POINT * (award.each or 0)))
            return
        each, adding = (1, "value") if award.each is None else (award.each, "units")
        side = self.spec.enemy_of(award.side) if award.for_ == "destroyed" else award.side
        amounts = POINT * each * unit_amounts(self.scenario, award, adding)
        turns = {"from_turn": award.from_turn or 0, "to_turn": award.to_turn or MAX_TURNS}
        self._count(counter, award.for_, side, award, amounts, **turns)

    def _measure_test(self, condition: Condition, measure: str, side: str, bound: str, number: Any) -> dict[str, Any]:
        only_rises = measure in ("destroyed", "exited")
        test = {"scale": 1, "other": Counter.ZERO, "can_rise": True, "can_fall": not only_rises}
        if measure in ("points", "lead"):
            seat = self.scenario.sides.index(side)
            enemy = {"other": Counter.POINTS + 1 - seat, "other_scale": condition.ratio * (measure == "lead")}
            return test | enemy | {"counter": Counter.POINTS + seat} | _span(bound, number * POINT)
        test["counter"] = self._counter(measure, side, condition)
        if not isinstance(number, str):
            return test | _span(bound, number * POINT)
        share = float(number[:-1]) / 100
        if measure == "held":
            return test | _span(bound, share * picked_objectives(self.scenario, condition).sum() * POINT)
        whole = {
            "scale": WHOLE,
            "other": self._counter("fielded", side, condition),
            "other_scale": round(share * WHOLE),
        }
        return test | whole | _span(bound, 0) | {"can_fall": not only_rises or bool(self.spec.extra_kinds(side))}

    def _write(self, condition: Condition) -> None:
        if condition.not_:
            self._write(condition.not_)
            self.steps.append({"operation": Operation.NOT})
        elif condition.turn:
            span = {"low": condition.turn.at_least or -UNBOUNDED, "high": condition.turn.at_most or UNBOUNDED}
            self.steps.append({"counter": Counter.TURN, "scale": 1, "can_rise": True} | span)
        elif condition.measure:
            for position, bound in enumerate(condition.bounds):
                self.steps.append(self._measure_test(condition, *condition.measure, *bound))
                self.steps += [{"operation": Operation.ALL}] * (position > 0)
        for position, part in enumerate(condition.all or condition.any or []):
            self._write(part)
            self.steps += [{"operation": Operation.ALL if condition.all else Operation.ANY}] * (position > 0)

    def _clause(self, condition: Condition | None, winner: str = "") -> dict[str, int]:
        first = len(self.steps)
        if condition:
            self._write(condition)
        seat = self.scenario.sides.index(winner) if winner in self.scenario.sides else NEITHER
        return {"first_step": first, "end_step": len(self.steps), "winner": seat}

    def build(self) -> Victory:
        for award in self.spec.awards():
            self._award(award)
        levels = [self._clause(level.when, level.winner) for level in self.spec.levels()]
        ending = [clause for clause, level in zip(levels, self.spec.levels(), strict=True) if level.at_once]
        ending += [self._clause(self.spec.ends)] if self.spec.ends else []
        self.terms.sort(key=lambda term: term[0])
        pages = [page for page, _, _ in self.terms]
        return Victory(
            terms=Term.table([term for _, term, _ in self.terms]),
            term_starts=np.searchsorted(pages, np.arange(SIDES * LEDGERS + 1)).astype(np.int16),
            amounts=np.array([amounts for _, _, amounts in self.terms], np.int32).reshape(-1, len(self.spec.units)),
            site_amounts=self.site_amounts,
            counter_count=Counter.ZERO + 1 + len(self.counters),
            steps=Step.table(self.steps),
            levels=Clause.table(levels),
            ending=Clause.table(ending),
        )
