"""Reads a game's log into plain dictionaries, each with a sentence. A game's `Narrator` extends this one."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE, POINT
from balancer.kernel.records import Code
from balancer.kernel.state import OWN_EVENTS, Happened
from balancer.scenario.scenario import Scenario

Told = dict[str, Any]


@dataclass
class Counter:
    """A unit, as the log has left it so far."""

    id: str
    name: str
    kind: str
    members: int


class _Fields(SimpleNamespace):
    """An event as plain values, which are many times quicker to read than the fields of a numpy record."""

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


class Narrator:
    """Each kind of event has a method `on_KIND`, which adds `text` and its own keys to what `read` has filled in.

    An event with no text is left out of the text log. An attack has `modifiers` (name: number), `roll` and `result`.
    Any event may set `status`, the words now true of its unit (such as "disabled"), for the viewer to show.
    """

    own_events: ClassVar[type[Code]]

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.units: dict[int, Counter] = {}
        self.groups = [name for _, _, name, _ in scenario.spec.all_groups()]

    def name(self, unit: int) -> str:
        return self.units[unit].name

    def label(self, hex: int) -> str | None:
        return None if hex == NOWHERE else self.scenario.board.label(hex)

    @staticmethod
    def attributed(log: np.ndarray) -> np.ndarray:
        """The log with a `unit` and its `side` in every attack, for a game that logs its firers apart."""
        return log

    @staticmethod
    def damaged(log: np.ndarray) -> np.ndarray:
        """For each event, the unit that it damages short of destroying it, or NOBODY. Reports count these."""
        return np.where(log["what"] == Happened.CHANGE, log["unit"], NOBODY)

    def read(self, log: np.ndarray) -> list[Told]:
        names = log.dtype.names or ()
        columns = [log[name].view(np.recarray) if log[name].dtype.names else log[name].tolist() for name in names]
        return [self._tell(_Fields(**dict(zip(names, row, strict=True)))) for row in zip(*columns, strict=True)]

    def _tell(self, event: Any) -> Told:
        what = (Happened if event.what < OWN_EVENTS else self.own_events)(event.what)
        sides = [*self.scenario.sides, None]
        told: Told = {"event": what.label, "turn": int(event.turn), "side": sides[event.side]}
        if what == Happened.MUSTER:
            self._muster(event, self.scenario.sides[event.side])
        if event.unit != NOBODY:
            told["unit"] = self.units[event.unit].id
        if event.target != NOBODY and what != Happened.MUSTER:
            told["target"] = self.units[event.target].id
        if event.hex != NOWHERE:
            told["hex"] = self.label(event.hex)
        getattr(self, f"on_{what.name.lower()}")(event, told)
        return told

    def _muster(self, event: Any, side: str) -> None:
        kind, number = self.scenario.kinds[event.kind], event.unit % MAX_SIDE_UNITS + 1
        name = f"{self.scenario.side_title(side)} {self.scenario.unit_title(kind)} #{number}"
        self.units[int(event.unit)] = Counter(f"{side}-{number}", name, kind, int(event.amount))

    def on_phase(self, event: Any, told: Told) -> None:
        told["text"] = f"Turn {event.turn}: {self.scenario.side_title(told['side'])}"

    def on_muster(self, event: Any, told: Told) -> None:
        unit = self.units[event.unit]
        told.update(kind=unit.kind, name=unit.name, members=unit.members, group=self.groups[event.target])

    def on_place(self, event: Any, told: Told) -> None:
        members = self.units[event.unit].members
        strength = f" (×{members})" if members > 1 else ""
        told["text"] = f"{self.name(event.unit)}{strength} {'enters' if event.turn else 'sets up'} at {told['hex']}."

    def on_move(self, event: Any, told: Told) -> None:
        """One step. The text log joins a unit's steps when their texts differ only after " to "."""
        told["text"] = f"{self.name(event.unit)} moves to {told['hex']}."

    def on_change(self, event: Any, told: Told) -> None:
        told["kind"] = self.units[event.unit].kind = self.scenario.kinds[event.kind]
        told["text"] = f"{self.name(event.unit)} is now {self.scenario.unit_title(told['kind'])}."

    def on_destroy(self, event: Any, told: Told) -> None:
        unit = self.units[event.unit]
        unit.members -= int(event.amount)
        told.update(lost=int(event.amount), members=unit.members)
        fate = f"loses {event.amount}, leaving {unit.members}" if unit.members else "is destroyed"
        told["text"] = f"{unit.name} {fate}."

    def on_exit(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} leaves the map{' from ' + told['hex'] if 'hex' in told else ''}."

    def on_transfer(self, event: Any, told: Told) -> None:
        self.units[event.unit].members -= int(event.amount)
        self.units[event.target].members += int(event.amount)
        told.update(moved=int(event.amount), members=self.units[event.unit].members)
        told["text"] = f"{event.amount} of {self.name(event.unit)} go over to {self.name(event.target)}."

    def on_site(self, event: Any, told: Told) -> None:
        told["objective"] = list(self.scenario.spec.objectives)[event.kind]
        holder = self.scenario.side_title(told["side"]) if told["side"] else "nobody"
        told["text"] = f"{told['objective']} at {told['hex']} is held by {holder}."

    def on_points(self, event: Any, told: Told) -> None:
        told["points"] = int(event.amount) / POINT

    def on_option(self, event: Any, told: Told) -> None:
        parts = {name.replace("_", "-"): int(event.parts[name]) for name in event.parts.dtype.names}
        told["weighed_by"] = self.name(event.unit)
        told.update(score=int(event.amount), parts={name: part for name, part in parts.items() if part})
        aim = [f"fire at {self.name(event.target)}"] if event.target != NOBODY else []
        told["option"] = ", ".join(([f"go to {told['hex']}"] if "hex" in told else []) + aim) or "do nothing"
