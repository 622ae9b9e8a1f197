"""Words the events of a game of Battlesuit. docs/battlesuit.md lists their keys."""

from typing import Any, cast

from balancer.games import narration
from balancer.games.battlesuit.numbers import cell_of
from balancer.games.battlesuit.rules.damage import BOTH_HIT, BREACH, WEAPON_ONLY
from balancer.games.battlesuit.schema import UnitType
from balancer.games.battlesuit.state import JUMP_HIGH, MODIFIERS, Mind, Moment, Nerve, Own
from balancer.games.narration import Told
from balancer.kernel.limits import NOBODY
from balancer.scenario.scenario import Scenario

COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")
FITS = {
    Nerve.PANIC: "panics",
    Nerve.STUNNED: "is still stunned",
    Nerve.SHAKEN: "is shaken, but can act",
    Nerve.RECOVERY: "recovers",
    Nerve.PARANOIA: "is paranoid",
    Nerve.BERSERK: "goes berserk",
    Nerve.FRIGHT: "takes fright",
    Nerve.SELF_DESTRUCT: "self-destructs",
    Nerve.SHOCK: "goes back into shock",
}
MINDS = {Nerve.STUNNED: "shocked", Nerve.SHOCK: "shocked", Nerve.SHAKEN: "", Nerve.RECOVERY: ""}


def height_words(jump: int, on_top: bool) -> str:
    return "JUMP HIGH" if jump == JUMP_HIGH else f"JUMP +{jump}" if jump else "on top" if on_top else ""


class Narrator(narration.Narrator):
    own_events = Own

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.heights: dict[int, str] = {}
        self.minds: dict[int, str] = {}

    def _role(self, unit: int) -> str:
        return cast(UnitType, self.scenario.spec.units[self.units[unit].kind]).role

    def _status(self, unit: int) -> str:
        return ", ".join(filter(None, (self.minds.get(unit), self.heights.get(unit))))

    def _height(self, event: Any, told: Told) -> str:
        """Notes the unit's height, and returns the words for it if it has changed."""
        words, before = height_words(event.jump, event.on_top), self.heights.get(event.unit, "")
        self.heights[event.unit] = words
        told.update(jump="high" if event.jump == JUMP_HIGH else int(event.jump), on_top=bool(event.on_top))
        told["status"] = self._status(event.unit)
        return "" if words == before else f" ({words or ('climbing down' if before == 'on top' else 'landing')})"

    def on_place(self, event: Any, told: Told) -> None:
        super().on_place(event, told)
        told["text"] = f"{told['text'][:-1]}{self._height(event, told)}."
        if self._role(event.unit) == "bunker":
            told["mark"] = "bunker"

    def on_move(self, event: Any, told: Told) -> None:
        if event.target != NOBODY:
            told["carried_by"] = told.pop("target")
            return
        told["cost"] = int(event.amount)
        told["text"] = f"{self.name(event.unit)} moves to {told['hex']}{self._height(event, told)}."

    def on_attack(self, event: Any, told: Told) -> None:
        parts = {name: int(part) for name, part in zip(MODIFIERS, event.modifiers, strict=True) if part}
        strength, moment = int(event.amount) + sum(parts.values()), Moment(event.moment)
        told.update(modifiers={"attack": int(event.amount), **parts}, strength=strength, moment=moment.label)
        told.update(roll=int(event.roll) or None, result=cell_of(event.result))
        told.update(seen=bool(event.seen), heavy=bool(event.heavy), spillover=bool(event.spillover))
        verb = "fires" if moment == Moment.OWN_TURN else "reacts, firing"
        deed = f"{self.name(event.unit)} {verb}{' a heavy weapon' * told['heavy']} at"
        sums = "".join(f", {name} {part:+}" for name, part in parts.items())
        outcome = f"rolls {event.roll}, {told['result']}" if event.roll else "no effect"
        deed = "Spillover reaches" if event.spillover else deed
        told["text"] = f"{deed} {self.name(event.target)}: strength {strength} ({event.amount}{sums}); {outcome}."

    def on_cover(self, event: Any, told: Told) -> None:
        told.update(
            mark="hard cover", text=f"{self.scenario.side_title(told['side'])} puts hard cover at {told['hex']}."
        )

    def on_target(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} targets {self.name(event.target)}."

    def on_shock(self, event: Any, told: Told) -> None:
        self.minds[event.unit] = "shocked"
        told.update(status=self._status(event.unit), text=f"{self.name(event.unit)} is shocked.")

    def on_morale(self, event: Any, told: Told) -> None:
        nerve, check = Nerve(event.result), "shock" if event.kind == Mind.SHOCKED else "panic"
        self.minds[event.unit] = MINDS.get(nerve, "panicked")
        told.update(check=check, roll=int(event.roll), modifier=int(event.amount), result=nerve.label)
        penalty = " (-1 without the commander)" if event.amount else ""
        told["status"] = self._status(event.unit)
        told["text"] = f"{self.name(event.unit)} rolls {event.roll}{penalty} for {check} and {FITS[nerve]}."

    def on_berserk(self, event: Any, told: Told) -> None:
        told["rolls"] = [int(event.roll), int(event.amount)]
        manner = "on the ground" if event.roll % 2 else "at JUMP HIGH"
        told["text"] = f"{self.name(event.unit)} heads {COMPASS[event.amount - 1]}, {manner}."

    def on_take(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} takes up {self.name(event.target)}."

    def on_drop(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} drops {self.name(event.target)} at {told['hex']}."

    def on_weapon_roll(self, event: Any, told: Told) -> None:
        struck = "him" if event.roll > WEAPON_ONLY else "his weapon alone" if event.roll > BOTH_HIT else "both"
        told["roll"] = int(event.roll)
        told["text"] = f"{self.name(event.unit)} rolls {event.roll} for his heavy weapon: the damage falls on {struck}."

    def on_breach_roll(self, event: Any, told: Told) -> None:
        told["roll"] = int(event.roll)
        fate = "is breached" if event.roll <= BREACH else "holds"
        told["text"] = f"{self.name(event.unit)} rolls {event.roll} for his suit, which {fate}."

    def on_wreck(self, event: Any, told: Told) -> None:
        told.update(mark="", text=f"{self.name(event.unit)} wrecks the bunker at {told['hex']}.")

    def on_command(self, event: Any, told: Told) -> None:
        told["text"] = f"{self.name(event.unit)} takes command."

    def on_option(self, event: Any, told: Told) -> None:
        super().on_option(event, told)
        if event.target != NOBODY:
            told["option"] = f"{'target' if event.parts.support else 'fire at'} {self.name(event.target)}"
        elif event.jump:
            told["option"] = f"be in the air over {told['hex']}"
