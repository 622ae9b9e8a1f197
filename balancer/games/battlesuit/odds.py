"""The exact chances of an attack, and of what it does to the defender."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal, NamedTuple, cast

from balancer.games.battlesuit import arrays
from balancer.games.battlesuit.rules.damage import BOTH_HIT, BREACH, WEAPON_ONLY
from balancer.games.battlesuit.schema import DESTROYED, ROLLS, Spec
from balancer.games.odds import Odds
from balancer.scenario.errors import BadKey, require
from balancer.scenario.model import Model, about, validated
from balancer.scenario.scenario import Scenario

MOST_SHOTS = 50
RISES = {"below": -1, "level": 0, "above": 1}


class Situation(Model):
    range: int = about("Points to the target.", 1, ge=0, le=127)
    cover: Literal["clear", "woods", "hard-cover", "bunker"] = about("What the target is in.", "clear")
    height: Literal["below", "level", "above"] = about("Where the target is, seen from the attacker.", "level")
    airborne: bool = about("The target is in the air.", False)
    no_sight: bool = about("There is no line of sight.", False)
    targeted: bool = about("The target is being targeted.", False)
    reaction: bool = about("It is reaction fire.", False)
    shaken: bool = about("The attacker is shaken.", False)
    spillover: bool = about("The shot is at another unit on the same point.", False)
    carrying: str | None = about("The heavy weapon that the target carries, such as heavy-weapon.", None)
    shocked: bool = about("The target is in shock already.", False)
    improved_detection: bool = about("The attacker has the bonus of 8.01.", False)
    suit_integrity: bool = about("The target's suit can be breached (8.02).", False)


class Condition(NamedTuple):
    kind: str
    shocked: bool = False
    weapon: str | None = None


LOST = Condition(DESTROYED)


def _damaged(spec: Spec, situation: Situation, man: Condition, damage: int) -> Iterator[tuple[Condition, Fraction]]:
    """The damage table, and 8.02."""
    suit = spec.units[man.kind]
    after = suit.damage[damage - 1]
    breach = Fraction(situation.suit_integrity) * (
        1 if suit.damaged or after != suit.damage[0] else Fraction(BREACH, 6)
    )
    yield LOST, breach
    yield LOST if after == DESTROYED else man._replace(kind=after), 1 - breach


def _after(spec: Spec, situation: Situation, unit: Condition, cell: str) -> Iterator[tuple[Condition, Fraction]]:
    """6.041, 6.08"""
    role, damage = spec.units[unit.kind].role, int(cell[1]) if cell.startswith("-") else 0
    if cell == DESTROYED or (damage and role != "suit") or (cell != "NE" and role == "unarmored"):
        yield LOST, Fraction(1)
        return
    unit = unit._replace(shocked=unit.shocked or (cell.endswith("S") and role == "suit"))
    if not damage:
        yield unit, Fraction(1)
        return
    for roll in range(1, 7):
        holding = unit._replace(weapon=unit.weapon if roll > WEAPON_ONLY else None)
        spared = unit.weapon and BOTH_HIT < roll <= WEAPON_ONLY
        for after, chance in [(holding, Fraction(1))] if spared else _damaged(spec, situation, holding, damage):
            yield after, chance / 6


def _modifiers(scenario: Scenario, situation: Situation, unit: Condition) -> dict[str, int]:
    units = cast(Spec, scenario.spec).units
    found = arrays.modifiers(
        scenario,
        ecm=units[unit.kind].ecm + (units[unit.weapon].ecm if unit.weapon else 0),
        distance=situation.range,
        rise=RISES[situation.height],
        seen=not situation.no_sight,
        detection=situation.improved_detection,
        **situation.model_dump(include={"cover", "airborne", "targeted", "reaction", "shaken", "spillover"}),
    )
    return {name: int(value) for name, value in found.items() if value}


def _shot(scenario: Scenario, situation: Situation, attack: int, before: dict[Condition, Any]) -> dict[Condition, Any]:
    chances: Any = Counter({LOST: before.get(LOST, Fraction(0))})
    for unit in before.keys() - {LOST}:
        cells = arrays.result(scenario, attack + sum(_modifiers(scenario, situation, unit).values()), ROLLS).tolist()
        for roll, cell in zip(ROLLS, cells, strict=True):
            for after, chance in _after(cast(Spec, scenario.spec), situation, unit, cell):
                chances[after] += before[unit] * chance * Fraction(6 - abs(roll - 7), 36)
    return {unit: chance for unit, chance in chances.items() if chance}


def _check(spec: Spec, attackers: list[str], target: str, situation: Situation) -> None:
    if not 1 <= len(attackers) <= MOST_SHOTS:
        raise BadKey(("attackers",), f"give from 1 to {MOST_SHOTS}.")
    for name in attackers:
        require(("attackers",), "unit type", name, spec.units)
        if spec.units[name].attack == 0 or spec.units[name].role == "bunker":
            raise BadKey(("attackers",), f"{name} has no weapon (6.02).")
        if situation.reaction and spec.units[name].role == "weapon" and not spec.rulings.heavy_reaction:
            raise BadKey(("reaction",), "rulings.heavy-reaction is false, so a heavy weapon cannot react.")
    require(("target",), "unit type", target, spec.units)
    if spec.units[target].role == "bunker":
        raise BadKey(("target",), "a bunker cannot be fired at. Name the man in it, with the cover bunker.")
    if situation.carrying:
        require(("carrying",), "heavy weapon", situation.carrying, spec.kinds_matching(["weapon"], []))
    for key in ("carrying", "shocked"):
        if getattr(situation, key) and spec.units[target].role != "suit":
            raise BadKey((key,), "this applies only to a man in a suit.")
    if situation.airborne and situation.cover != "clear":
        raise BadKey(("cover",), "a unit in the air has no cover. Give one of cover and airborne.")


def _words(scenario: Scenario, start: Condition, unit: Condition) -> str:
    changes = {
        f"damaged to {scenario.unit_title(unit.kind) if unit != LOST else ''}": unit.kind != start.kind,
        "shocked": unit.shocked != start.shocked,
        "weapon wrecked": unit.weapon != start.weapon,
    }
    return "destroyed" if unit == LOST else ", ".join(words for words, true in changes.items() if true) or "no effect"


def odds(scenario: Scenario, attackers: list[str], target: str, options: dict[str, Any]) -> Odds:
    """Attackers and the target are unit types; heavy-weapon stands for a man firing one.

    Units never combine their fire, so several attackers fire one after another. Name one twice for a double attack.
    """
    spec, situation = cast(Spec, scenario.spec), validated(Situation, options)
    _check(spec, attackers, target, situation)
    start = Condition(target, situation.shocked, situation.carrying)
    chances = {start: Fraction(1)}
    for name in attackers:
        chances = _shot(scenario, situation, spec.units[name].attack, chances)
    order = [target, *spec.units, DESTROYED]
    ranked = sorted(chances, key=lambda unit: (order.index(unit.kind), unit.weapon != start.weapon, unit.shocked))
    parts = {"attack": spec.units[attackers[0]].attack, **_modifiers(scenario, situation, start)}
    return Odds(
        attack=f"{', then '.join(map(scenario.unit_title, attackers))} firing at {scenario.unit_title(target)}.",
        modifiers=list(parts.items()),
        result=f"strength {sum(parts.values())}",
        outcomes={_words(scenario, start, unit): chances[unit] for unit in ranked},
        notes=["The strength is the first shot's. Each later one meets the target as the last left it."]
        * (len(attackers) > 1),
    )
