"""Puts Grav Armor's events into words."""

from typing import Any

import numpy as np

from balancer.games import narration
from balancer.games.grav_armor import combat
from balancer.games.grav_armor.state import Effect, Moment, Own
from balancer.games.narration import Told
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import NOBODY
from balancer.kernel.state import Happened

RESULTS = {
    Effect.MISS: "a miss",
    Effect.NO_EFFECT: "a hit with no effect",
    Effect.DISRUPTED: "disrupted",
    Effect.LOSES_1_EW: "loses 1 EW",
    Effect.LOSES_2_EW: "loses 2 EW",
    Effect.DESTROYED: "destroyed",
}


class Narrator(narration.Narrator):
    own_events = Own

    @staticmethod
    def damaged(log: np.ndarray) -> np.ndarray:
        hurts = (log["what"] == Happened.ATTACK) & np.isin(log["effect"], [Effect.DISRUPTED, *combat.EW_LOST])
        return np.where(hurts, log["target"], NOBODY)

    def _type_of(self, unit: int) -> Any:
        return self.scenario.spec.units[self.units[unit].kind]

    def on_place(self, event: Any, told: Told) -> None:
        if "hex" in told:
            super().on_place(event, told)
        else:
            told.update(text=f"{self.name(event.unit)} arrives in orbit.", at=None)

    def on_attack(self, event: Any, told: Told) -> None:
        firer, effect, spec = self._type_of(event.unit), Effect(event.effect), self.scenario.spec
        weapon = firer.weapons[event.weapon]
        numbers = {name: int(event[name]) for name in ("ew", "target_ew", "distance", "cover")}
        terms = combat.modifiers(spec, firer, weapon, self._type_of(event.target), targets=int(event.salvo), **numbers)  # type: ignore[arg-type]
        told.update(moment=Moment(event.moment).label, weapon=weapon.weapon, second=bool(event.weapon))
        told.update(range=None if event.distance == FAR else int(event.distance), targets=int(event.salvo))
        told.update(modifiers=terms, hit_value=int(event.amount), roll=int(event.roll), result=effect.label)
        rolls = f"rolls {event.roll}"
        if event.effect_roll:
            told["effect_roll"] = int(event.effect_roll)
            rolls += f", then {event.effect_roll}"
        if effect == Effect.DISRUPTED:
            told["target_status"] = "disrupted"
        elif effect in combat.EW_LOST:
            told["target_status"] = f"EW {max(0, event.target_ew - combat.EW_LOST[effect])}"
        how = f"{weapon.weapon}, " + ("from orbit" if told["range"] is None else f"range {event.distance}")
        how += f", salvo at {event.salvo}" * int(event.salvo > 1)
        told["text"] = (
            f"{told['moment'].capitalize()} fire: {self.name(event.unit)} at {self.name(event.target)} ({how}), "
            f"hit value {event.amount:+}, {rolls}: {RESULTS[effect]}."
        )

    def on_exit(self, event: Any, told: Told) -> None:
        is_dummy = self._type_of(event.unit).class_ == "dummy"
        told["text"] = f"{self.name(event.unit)} is {'removed' if is_dummy else 'withdrawn'}."

    def on_fly(self, event: Any, told: Told) -> None:
        told.pop("hex", None)
        told["text"] = f"{self.name(event.unit)} goes into free flight."

    def on_board(self, event: Any, told: Told) -> None:
        told.update(text=f"{self.name(event.unit)} is aboard {self.name(event.target)}.", at=None)

    def on_unload(self, event: Any, told: Told) -> None:
        told.update(text=f"{self.name(event.unit)} gets out of {self.name(event.target)} at {told['hex']}.")
        told["at"] = told["hex"]

    def on_descend(self, event: Any, told: Told) -> None:
        verb = "flies to" if self._type_of(event.unit).class_ == "fighter" else "comes down at"
        told.update(text=f"{self.name(event.unit)} {verb} {told['hex']}.", at=told["hex"])

    def on_lift(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} lifts off from {told['hex']}."

    def on_orbit(self, event: Any, told: Told) -> None:
        told.update(text=f"{self.name(event.unit)} reaches orbit.", at=None)

    def on_recover(self, event: Any, told: Told) -> None:
        told.update(recovered=bool(event.amount), status="" if event.amount else "disrupted")
        rolls = f"rolls {event.roll} and " if event.roll else ""
        told.update({"roll": int(event.roll)} if event.roll else {})
        told["text"] = f"{self.name(event.unit)} {rolls}{'recovers' if event.amount else 'stays disrupted'}."

    def on_hide(self, event: Any, told: Told) -> None:
        told.update(text=f"{self.name(event.unit)} is hidden.", status="hidden")

    def on_spot(self, event: Any, told: Told) -> None:
        told.update(text=f"{self.name(event.unit)} is spotted at {told['hex']}.", status="")
