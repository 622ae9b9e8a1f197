"""The exact chances of one attack, and the best way to divide the attackers' fire."""

import functools
import itertools
import re
from collections import Counter
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from balancer.games.odds import Odds
from balancer.games.ogre.schema import ODDS, SQUADS, Spec
from balancer.scenario.errors import BadKey, require
from balancer.scenario.model import Model, about, validated
from balancer.scenario.scenario import Scenario

EVEN = ODDS.index("1:1")
TREADS = "treads"
MOST_ATTACKERS, MOST_DIVISIONS = 200, 20_000
SPILLED = {"X": "D", "D": "NE", "NE": "NE"}


class Situation(Model):
    terrain: str = about("The terrain of the target's hex. An Ogre in water is submerged.", "clear")
    squads: int = about("Squads in the target counter, if it is infantry.", 1, ge=1, le=SQUADS)
    disabled: bool = about("The target is already disabled.", False)
    spillover: bool = about("The target is only stacked with the unit fired at.", False)
    overrun: Literal["no", "attacking", "defending"] = about("The firing side's part in an overrun.", "no")
    firers_disabled: bool = about("In an overrun, the vehicles that fire are disabled.", False)


class Target(NamedTuple):
    """`steps` is how many Ds destroy it, or 0 if a D does nothing."""

    defence: int
    cover: int
    steps: int
    is_infantry: bool = False
    is_soft: bool = False
    is_post: bool = False
    is_ogre: bool = False

    def defence_at(self, steps: int) -> int:
        return max(self.defence * (steps if self.is_infantry else 1) * self.cover, int(self.cover > 1))


def column_for(attack: Fraction, defence: int) -> int:
    return sum(attack >= ratio * defence for ratio in (Fraction(1, 2), 1, 2, 3, 4, 5)) if attack else 0


def _target(spec: Spec, name: str, situation: Situation) -> Target:
    built = spec.structures.as_written()
    require(
        ("target",),
        "target",
        name,
        [*(it for it, u in spec.units.items() if not u.treads), *spec.weapons, TREADS, *built],
    )
    require(("terrain",), "terrain", situation.terrain, spec.terrain)
    terrain = spec.terrain["clear" if situation.overrun == "defending" else situation.terrain]
    if name in built:
        return Target(built[name], 1, int(name == "town" and spec.rulings.town_falls_to_d))
    if name == TREADS or name in spec.weapons:
        return Target(spec.weapons[name].defence if name != TREADS else 0, terrain.cover, 0, is_ogre=True)
    unit = spec.units[name]
    is_infantry, in_overrun = unit.movement == "infantry", situation.overrun != "no"
    steps = situation.squads if is_infantry else 2 - situation.disabled
    steps = 0 if unit.movement == "rail" else 1 if in_overrun else steps
    cover = terrain.infantry_cover if is_infantry else terrain.cover
    return Target(unit.defence, cover, steps, is_infantry, is_infantry or unit.defence == 0, unit.post)


def _expanded(spec: Spec, attackers: list[str]) -> list[str]:
    names: list[str] = []
    for text in attackers:
        match = re.fullmatch(r"(?:([0-9]{1,3}) *[x×*] *)?(.*)", text.strip(), re.DOTALL)
        assert match
        known = [*(name for name, unit in spec.units.items() if unit.attack or unit.post), *spec.weapons]
        require(("attackers",), "attacker", match[2], known)
        names += [match[2]] * int(match[1] or 1)
    if not 1 <= len(names) <= MOST_ATTACKERS:
        raise BadKey(("attackers",), f"give from 1 to {MOST_ATTACKERS} units or Ogre weapons.")
    return names


def _strength(spec: Spec, name: str, target: Target, situation: Situation) -> tuple[Fraction, str]:
    """What one attacker adds, and why if that is not its printed strength."""
    unit = spec.units.get(name)
    gun: Any = unit or spec.weapons[name]
    is_submerged, in_overrun = target.is_ogre and situation.terrain == "water", situation.overrun != "no"
    can_hurt = {"all": True, "soft": target.is_soft, "posts": target.is_post, "submerged-too": True}[gun.hurts]
    if not can_hurt or (is_submerged and gun.hurts != "submerged-too"):
        return Fraction(0), "cannot hurt it"
    doubles = not unit or unit.movement == "infantry"
    factors = {
        "doubled in an overrun": (in_overrun and doubles, Fraction(2)),
        "halved when disabled": (in_overrun and situation.firers_disabled and not doubles, Fraction(1, 2)),
        "halved against a submerged Ogre": (is_submerged, Fraction(1, 2)),
        "halved as spillover": (situation.spillover, Fraction(not target.is_ogre, 2)),
    }
    strength = Fraction(gun.attack or int(in_overrun))
    for applies, factor in factors.values():
        strength *= factor if applies else 1
    return strength, ", ".join(why for why, (applies, _) in factors.items() if applies)


def _results(spec: Spec, column: int, spillover: bool) -> dict[str, Fraction]:
    faces = Counter(SPILLED[result] if spillover else result for result in spec.combat.columns()[column])
    return {result: Fraction(faces[result], 6) for result in ("X", "D", "NE")}


def _best_division(spec: Spec, target: Target, strengths: list[Fraction]) -> str:
    """Attacks are rolled one at a time, so each is chosen knowing what the last one did."""
    pool = Counter(strength for strength in strengths if strength)

    @functools.cache
    def best(left: tuple[int, ...], steps: int) -> tuple[Fraction, tuple[int, ...]]:
        """The best chance of a kill, and the guns to fire first for it."""
        found = Fraction(0), left
        for guns in itertools.product(*(range(count, -1, -1) for count in left)):
            attack = sum((count * strength for count, strength in zip(guns, pool, strict=True)), Fraction(0))
            if column := column_for(attack, target.defence_at(steps)):
                rest, chances = tuple(a - b for a, b in zip(left, guns, strict=True)), _results(spec, column, False)
                after_d = 1 if steps == 1 else best(rest, max(steps - 1, 0))[0]
                kill = chances["X"] + chances["D"] * after_d + chances["NE"] * best(rest, steps)[0]
                found = max(found, (kill, guns), key=lambda option: option[0])
        return found

    if functools.reduce(lambda ways, count: ways * (count + 1) * (count + 2) // 2, pool.values(), 1) > MOST_DIVISIONS:
        return "There are too many ways to divide this fire to try them all."
    left, attacks = tuple(pool.values()), []
    chance, _ = best(left, target.steps)
    while (choice := best(left, target.steps))[0]:
        parts = [strength for count, strength in zip(choice[1], pool, strict=True) for _ in range(count)]
        column = column_for(sum(parts, Fraction(0)), target.defence_at(target.steps))
        attacks.append(f"{' + '.join(f'{float(part):g}' for part in parts)} at {ODDS[column]}")
        left = tuple(a - b for a, b in zip(left, choice[1], strict=True))
    if not chance:
        return "No division of this fire can destroy it."
    plan = ", then ".join(attacks)
    return f"Best division, while it is unhurt: {plan}. That destroys it {chance} of the time ({float(chance):.1%})."


def _on_treads(spec: Spec, strengths: list[Fraction], situation: Situation) -> tuple[dict[str, Fraction], list[str]]:
    lowest = 1 if situation.overrun == "defending" else spec.terrain[situation.terrain].tread_roll
    hit = Fraction(spec.combat.one_to_one[lowest - 1 :].count("X"), 6)
    lost = {0: Fraction(1)}
    for treads in (max(int(strength), 1) for strength in strengths if strength):
        totals = {*lost, *(total + treads for total in lost)}
        lost = {total: lost.get(total, 0) * (1 - hit) + lost.get(total - treads, 0) * hit for total in totals}
    mean = sum(total * chance for total, chance in lost.items())
    notes = [f"Each attacks alone and hits {hit} of the time. The mean loss is {mean} treads ({float(mean):.2f})."]
    return {f"{total} treads lost": lost[total] for total in sorted(lost) if lost[total]}, notes


def _outcomes(target: Target, chances: dict[str, Fraction]) -> dict[str, Fraction]:
    hurt = "loses a squad" if target.is_infantry else "disabled"
    words = {"X": "destroyed", "D": {0: "no effect", 1: "destroyed"}.get(target.steps, hurt), "NE": "no effect"}
    outcomes: dict[str, Fraction] = {}
    for result, chance in chances.items():
        outcomes[words[result]] = outcomes.get(words[result], Fraction(0)) + chance
    return {name: chance for name, chance in outcomes.items() if chance}


def odds(scenario: Scenario, attackers: list[str], target: str, options: dict[str, Any]) -> Odds:
    """Attackers are unit types or Ogre weapons (main-battery, secondary-battery, antipersonnel, missile), and 4xgev
    means four. Each infantry is one squad. The target is a unit type, an Ogre's weapon, treads, town, stream-bridge,
    river-bridge or track. Everything fires together, and a note gives the best way to divide it.
    """
    spec, situation = scenario.spec, validated(Situation, options)
    assert isinstance(spec, Spec)
    struck, names = _target(spec, target, situation), _expanded(spec, attackers)
    each = {name: _strength(spec, name, struck, situation) for name in names}
    strengths = [each[name][0] for name in names]
    counted = {name: f"{count} × {name}" if count > 1 else name for name, count in Counter(names).items()}
    modifiers = [
        (counted[name] + f" ({why})" * bool(why), float(strength * names.count(name)))
        for name, (strength, why) in each.items()
    ]
    attack = f"{', '.join(counted.values())} against {target}"
    if target == TREADS:
        return Odds(attack, modifiers, ODDS[EVEN], *_on_treads(spec, strengths, situation))
    modifiers.append(("defence", struck.defence * (struck.steps if struck.is_infantry else 1)))
    modifiers += [(f"defence multiplier in {situation.terrain}", struck.cover)] * (struck.cover > 1)
    column = column_for(sum(strengths, Fraction(0)), struck.defence_at(struck.steps))
    notes = [_best_division(spec, struck, strengths)] if len(names) > 1 and not situation.spillover else []
    return Odds(attack, modifiers, ODDS[column], _outcomes(struck, _results(spec, column, situation.spillover)), notes)
