"""Words the events of OGRE and G.E.V. docs/ogre.md lists their keys."""

from typing import Any

import numpy as np

from balancer.games import narration
from balancer.games.narration import Told
from balancer.games.ogre.ground import Built, Ground, Hazard
from balancer.games.ogre.schema import ODDS, Spec
from balancer.games.ogre.state import TREADS, Own, Result, Stage
from balancer.kernel.limits import NOBODY
from balancer.kernel.state import Happened
from balancer.scenario.scenario import Scenario

LETTERS = {Result.NO_EFFECT: "NE", Result.DISABLED: "D", Result.DESTROYED: "X"}


def halves(strength: int) -> float:
    return strength // 2 if strength % 2 == 0 else strength / 2


def spaced(key: str) -> str:
    return key.replace("-", " ")


class Narrator(narration.Narrator):
    own_events = Own

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        assert isinstance(scenario.spec, Spec)
        self.spec = scenario.spec
        self.buildings = Ground(self.spec, scenario.board).buildings
        self.volley: list[tuple[Told, str]] = []
        self.sheets: dict[int, dict[str, int]] = {}
        """Each Ogre's record sheet."""

    @staticmethod
    def attributed(log: np.ndarray) -> np.ndarray:
        """Combined fire goes to the last unit that joined it."""
        log, rolls = log.copy(), np.isin(log["what"], (Happened.ATTACK, Own.SPILLOVER))
        last_fire = np.maximum.accumulate((log["what"] == Own.FIRE) * np.arange(len(log)))
        for field in ("unit", "side"):
            log[field][rolls] = log[field][last_fire[rolls]]
        return log

    @staticmethod
    def damaged(log: np.ndarray) -> np.ndarray:
        return np.where(np.isin(log["what"], (Own.DISABLE, Own.DAMAGE)), log["unit"], NOBODY)

    def _part(self, unit: int, part: int) -> str | None:
        if unit not in self.sheets:
            return None
        return "treads" if part == TREADS else self.spec.systems(self.units[unit].kind)[part]

    def _record(self, unit: int) -> str:
        return ", ".join(f"{count} {spaced(part)}" for part, count in self.sheets[unit].items() if count)

    def _building(self, event: Any, told: Told) -> str:
        sort, hex, other = self.buildings[event.structure]
        told.update(structure=sort.label, hexes=[self.label(end) for end in dict.fromkeys((hex, other))])
        told["aim"] = told.pop("hex")
        return f"the {spaced(sort.label)} at {'/'.join(told['hexes'])}"

    def on_muster(self, event: Any, told: Told) -> None:
        super().on_muster(event, told)
        unit = self.spec.units[told["kind"]]
        if unit.treads:
            sheet = {"treads": unit.treads - unit.treads_lost, **unit.weapons, "stored-missiles": unit.stored_missiles}
            self.sheets[int(event.unit)] = sheet
            told["status"] = self._record(event.unit)

    def on_stage(self, event: Any, told: Told) -> None:
        told["stage"] = Stage(event.kind).label

    def on_fire(self, event: Any, told: Told) -> None:
        weapon, count, name = self._part(event.unit, event.part), int(event.amount), self.name(event.unit)
        told.update(weapon=weapon, count=count, strength=halves(int(event.defence)))
        if weapon and (fires := self.spec.weapons[weapon].fires) != "every-turn":
            self.sheets[event.unit][weapon if fires == "once" else "stored-missiles"] -= count
            told["status"] = self._record(event.unit)
        self.volley.append((told, name + (f" ({count} {spaced(weapon)})" if weapon else f" (×{count})" * (count > 1))))

    def _roll(self, event: Any, told: Told) -> str:
        strength, result = halves(int(event.amount)), LETTERS[Result(event.result)]
        modifiers = {"attack": strength} | ({} if event.part == TREADS else {"defence": int(event.defence)})
        told.update(modifiers=modifiers, odds=ODDS[event.column], roll=int(event.roll) or None, result=result)
        if not event.roll:
            return "from close by"
        sum_ = f"strength {strength}" if event.part == TREADS else f"{strength} to {event.defence}"
        return f"{sum_}, {told['odds']}, rolls {event.roll}: {result}"

    def on_attack(self, event: Any, told: Told) -> None:
        if event.target == NOBODY:
            target = self._building(event, told)
        else:
            told["part"] = self._part(event.target, event.part)
            target = self.name(event.target) + (f"'s {spaced(told['part'])}" if told["part"] else "")
        (lead, _), *others = self.volley
        told.update(unit=lead["unit"], side=lead["side"], hex=lead["hex"])
        told["attackers"] = [{key: fire[key] for key in ("unit", "weapon", "count")} for fire, _ in self.volley]
        names = " and ".join(name for _, name in self.volley)
        told["text"] = f"{names} {'fire' if others else 'fires'} at {target}: {self._roll(event, told)}."
        self.volley = []

    def on_spillover(self, event: Any, told: Told) -> None:
        told["text"] = f"Spillover on {self.name(event.target)}: {self._roll(event, told)}."

    def on_disable(self, event: Any, told: Told) -> None:
        told.update(status="disabled", text=f"{self.name(event.unit)} is disabled.")

    def on_recover(self, event: Any, told: Told) -> None:
        told.update(
            roll=int(event.roll) or None, recovered=bool(event.result), status="" if event.result else "disabled"
        )
        rolls = f"rolls {event.roll} and " if event.roll else ""
        told["text"] = f"{self.name(event.unit)} {rolls}{'recovers' if event.result else 'stays disabled'}."

    def on_hazard(self, event: Any, told: Told) -> None:
        result = "safe" if not event.result else "disabled" if event.kind == Hazard.DISABLE else "stuck"
        told.update(roll=int(event.roll), result=result, **({"status": result} if event.result else {}))
        told["text"] = f"{self.name(event.unit)} rolls {event.roll} for the terrain, and is {result}."

    def on_damage(self, event: Any, told: Told) -> None:
        part, sheet = self._part(event.unit, event.part) or "", self.sheets[event.unit]
        sheet[part] = int(event.defence)
        if part != "treads" and self.spec.weapons[part].fires == "from-store":
            sheet["stored-missiles"] = max(sheet["stored-missiles"] - 1, 0)
        told.update(part=part, lost=int(event.amount), left=sheet[part], speed=int(event.kind))
        told["status"] = self._record(event.unit)
        speed = f" and a move of {event.kind}" if part == "treads" else ""
        told["text"] = f"{self.name(event.unit)} loses {event.amount} {spaced(part)}, leaving {sheet[part]}{speed}."

    def on_ram(self, event: Any, told: Told) -> None:
        told["roll"] = int(event.roll) or None
        rolls = f", and rolls {event.roll}" if event.roll else ""
        told["text"] = f"{self.name(event.unit)} rams {self.name(event.target)}{rolls}."

    def on_crush(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} crushes a squad of {self.name(event.target)}."

    def on_overrun(self, event: Any, told: Told) -> None:
        told["text"] = f"An overrun begins in {told['hex']}."

    def on_round(self, event: Any, told: Told) -> None:
        """The attacks that follow say enough."""

    def on_overrun_ends(self, event: Any, told: Told) -> None:
        told["text"] = "The overrun ends."

    def on_fall_back(self, event: Any, told: Told) -> None:
        told.update(at=told["hex"], text=f"{self.name(event.unit)} falls back to {told['hex']}.")

    def on_demolish(self, event: Any, told: Told) -> None:
        told["text"] = f"T{self._building(event, told)[1:]} is destroyed."
        told["mark"] = "ruins" if self.buildings[event.structure].sort == Built.TOWN else "cut"

    def on_reinforce(self, event: Any, told: Told) -> None:
        told.update(roll=int(event.roll), group=self.groups[event.kind])
        told["text"] = f"Reinforcements: a roll of {event.roll}, at {told['hex']}."

    def on_speed(self, event: Any, told: Told) -> None:
        told["speed"] = f"{2 * event.amount}/{2 * event.amount + 1}"
        told["text"] = f"The train's speed is now {told['speed']}."

    def on_deadlock(self, event: Any, told: Told) -> None:
        told["text"] = "Neither side can hurt the other any more."

    def on_option(self, event: Any, told: Told) -> None:
        """The kernel sets `result` on an option to fire."""
        super().on_option(event, told)
        if event.target == NOBODY:
            told["option"] = f"fire at what is built in {told['hex']}" if event.result else told["option"]
        elif event.result:
            part = self._part(event.target, event.part)
            told["option"] = f"fire at {self.name(event.target)}" + (f"'s {spaced(part)}" if part else "")
        else:
            told["option"] = f"{'overrun' if self.spec.overruns else 'ram'} {self.name(event.target)} in {told['hex']}"
