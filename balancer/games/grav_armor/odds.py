"""The exact chances of fire at one target."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from balancer.games.grav_armor import combat
from balancer.games.grav_armor.parts import MAX_COVER, MAX_HIT_VALUE, MAX_RANGE, Armament, UnitType
from balancer.games.grav_armor.state import Effect
from balancer.games.odds import Odds
from balancer.scenario.errors import BadKey, InputError, require, unknown
from balancer.scenario.model import Model, about, validated
from balancer.scenario.scenario import Scenario

MAX_ATTACKERS = 100
Damage = tuple[bool, int]
"""Whether a target is disrupted, and the EW that it has lost."""


class Situation(Model):
    range: int = about("The distance in hexes. Ortillery ignores it.", 2, ge=1, le=MAX_RANGE)
    cover: int = about("The combat value of the target's hex.", 0, ge=0, le=MAX_COVER)
    terrain: str = about("In place of cover: the target's terrain, by its colour or its name on the planet.", "")
    planet: str = about("With terrain: desert, frozen, earthlike or hothouse, if not the scenario's.", "")
    between: int = about("The sum of the combat values of the hexes between.", 0, ge=0, le=200)
    airborne: bool = about("The target is in free flight, or is a dropship going down or up.", False)
    salvo: int = about("The units in the target's hex that each missile attacks, the target included.", 1, ge=1, le=100)
    lost_ew: int = about("The EW that the target, a fort, has already lost.", 0, ge=0, le=30)


def _ground(spec: Any, situation: Situation) -> tuple[int, int]:
    """The target's cover, and what its hex adds to the detection sum."""
    if not situation.terrain:
        return situation.cover, situation.cover
    if situation.cover:
        raise BadKey(("cover",), "give cover or terrain, not both.")
    require(("planet",), "planet", situation.planet or spec.planet, spec.planets)
    planet = spec.planets[situation.planet or spec.planet]
    key = {colour: planet.terrain(colour) for colour in (*spec.style.terrain, "city") if planet.terrain(colour)}
    key |= {terrain.name: terrain for terrain in key.values() if terrain.name}
    require(("terrain",), "terrain", situation.terrain, key)
    return key[situation.terrain].cover, key[situation.terrain].veil


def _unit(spec: Any, name: str) -> UnitType:
    for key, unit in spec.units.items():
        if key.casefold() == name.casefold():
            return unit
    raise InputError(unknown("unit type", name, spec.units))


def _weapon(firer: UnitType, name: str, wanted: str) -> Armament:
    for weapon in firer.weapons:
        if wanted in ("", weapon.weapon):
            return weapon
    carried = " and ".join(f"a {weapon.weapon}" for weapon in firer.weapons) or "no weapon"
    raise InputError(f"{name} cannot make this attack: it has {carried}.")


def _obstacle(firer: UnitType, weapon: Armament, situation: Situation, veil: int, airborne: bool) -> str:
    """Why there is no shot, or nothing."""
    if firer.class_ != "ortillery" and situation.range > weapon.range:
        return f"its range is {weapon.range}"
    total = veil + situation.between * (firer.class_ not in ("ortillery", "fighter"))
    return f"its EW of {firer.ew} cannot detect through {total}" if total > firer.ew and not airborne else ""


def _suffered(spec: Any, damage: Damage, effect: Effect) -> Damage | None:
    disrupted, lost = damage
    is_second = effect == Effect.DISRUPTED and disrupted and spec.rulings.disruption == "second destroys"
    if effect == Effect.DESTROYED or is_second:
        return None
    return disrupted or effect == Effect.DISRUPTED, lost + combat.EW_LOST.get(effect, 0)


def _words(damage: Damage | None) -> str:
    if damage is None:
        return "destroyed"
    return " and ".join(["disrupted"] * damage[0] + [f"loses {damage[1]} EW"] * bool(damage[1])) or "unharmed"


def odds(scenario: Scenario, attackers: list[str], target: str, options: dict[str, Any]) -> Odds:
    """Attackers and the target are unit types. Attackers fire in turn; fort:laser picks a fort's second weapon."""
    spec: Any = scenario.spec
    situation, victim = validated(Situation, options), _unit(spec, target)
    if victim.class_ in ("ortillery", "dummy"):
        raise InputError(f"{target} cannot be attacked.")
    if not 1 <= len(attackers) <= MAX_ATTACKERS:
        raise InputError(f"give from 1 to {MAX_ATTACKERS} attackers.")
    if situation.airborne and victim.class_ not in ("grav", "dropship", "fighter"):
        raise BadKey(("airborne",), f"{target} cannot fly.")
    airborne = situation.airborne or victim.class_ == "fighter"
    cover, veil = (0, 0) if airborne else _ground(spec, situation)
    effects, start_ew = combat.effects_in_36(spec, victim, cover), max(0, victim.ew - situation.lost_ew)
    chances: dict[Damage | None, Fraction] = {(False, 0): Fraction(1)}
    listed: list[tuple[str, float]] = []
    results, notes = [], []
    for attacker in attackers:
        name, _, wanted = attacker.partition(":")
        firer = _unit(spec, name)
        weapon, title = _weapon(firer, name, wanted), firer.title or name
        if obstacle := _obstacle(firer, weapon, situation, veil, airborne):
            notes.append(f"{title} has no shot: {obstacle}.")
            continue
        terms = combat.modifiers(
            spec, firer, weapon, victim, ew=firer.ew, target_ew=start_ew, cover=cover,
            distance=MAX_RANGE if firer.class_ == "ortillery" else situation.range,
            targets=situation.salvo if weapon.weapon == "missile" else 1,
        )  # fmt: skip
        value = sum(terms.values())
        listed += [(f"{title}: {term}" if len(attackers) > 1 else term, number) for term, number in terms.items()]
        limited = f", counted as {MAX_HIT_VALUE * (1 if value > 0 else -1):+}" * (abs(value) > MAX_HIT_VALUE)
        results.append(f"hit value {value:+}{limited} ({combat.hits_in_36(spec, value)} in 36)")
        after: dict[Damage | None, Fraction] = defaultdict(Fraction, {None: chances.pop(None, Fraction())})
        for damage, chance in chances.items():
            assert damage is not None
            hit = Fraction(combat.hits_in_36(spec, value + min(damage[1], start_ew)), 36)
            after[damage] += chance * (1 - hit)
            for effect, ways in effects.items():
                after[_suffered(spec, damage, effect)] += chance * hit * Fraction(ways, 36)
        chances = after
    firers = ", ".join(_unit(spec, name.partition(":")[0]).title or name for name in attackers)
    worst_first = sorted(chances, key=lambda damage: damage or (True, 1000), reverse=True)
    return Odds(
        attack=f"{firers} at {victim.title or target}, range {situation.range}, "
        + ("airborne" if airborne else f"cover {cover}"),
        modifiers=listed,
        result="; ".join(results) or "no shot",
        outcomes={_words(damage): chances[damage] for damage in worst_first if chances[damage]},
        notes=notes,
    )
