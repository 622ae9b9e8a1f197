"""A scenario as the kernel reads it."""

from itertools import permutations
from typing import Any

import numpy as np

from balancer.games.common import Builder
from balancer.games.grav_armor import combat
from balancer.games.grav_armor.ground import Ground, build_ground
from balancer.games.grav_armor.parts import MAX_HIT_VALUE
from balancer.games.grav_armor.roster import MAX_PUNCH, Kind, build_kinds, par
from balancer.games.grav_armor.schema import Spec
from balancer.games.grav_armor.state import Role, Weights
from balancer.kernel.dice import GOLDEN, MIX_FIRST
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES
from balancer.kernel.limits import MAX_KINDS, MAX_SIDE_UNITS, MAX_SITES
from balancer.kernel.records import I8, I16, Array, Flag, Record, array
from balancer.kernel.state import LEDGERS, Ledger
from balancer.kernel.tables import Common, Operation
from balancer.scenario.aims import Aims, aims_of
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import MAIN

NO_ANCHOR = -1
FULL_STAKE = 256
LIFTS_AT_STAKE = 2
"""A ship is worth the units that it would lift in this many trips."""
NOISE_BITS = 14
NOISE_START_BITS = 9
BEARING = 256


class Deployment(Record):
    """What a group has beyond its `Formation`."""

    origin: I16
    orbit: Flag
    hidden: Flag
    sheltered: Flag
    site: I16
    """The objective that it sets up beside, or NO_ANCHOR."""
    fort_group: I16
    within: I8
    posts: Array[I8] = array(MAX_KINDS)
    """By kind: one of these starts in each objective of its side."""
    stake: Array[I16] = array(MAX_KINDS)
    """By kind: the part of a victory condition, in 256ths, that its loss meets for the enemy."""
    withdraws: Array[I8] = array(MAX_KINDS)


class Outlook(Record):
    """What a side's player knows from reading the scenario."""

    wants: Array[I8] = array(MAX_SITES)
    withdraws: Flag
    exit_origin: I16
    deadline: I16
    rear: I16
    """The hex furthest from the enemy's start from which it can withdraw."""
    relief_turn: I16
    """When its largest group of late reinforcements enters, or 0."""
    relief_origin: I16
    relief_size: I16
    # What one of its hidden counters may be, for all that the enemy knows
    suspect_range: I8
    suspect_ew: I8
    suspect_punch: I8
    suspect_stake: I16


class Tables(Common):
    kinds: Array[Kind]
    ground: Ground
    deployments: Array[Deployment]
    pinned_origins: np.ndarray
    """[hex] The origin of a unit that has to enter there."""
    orbit_origin: int
    required_zones: np.ndarray
    """[objective] Its zone, if it is the one that meets `one-objective-in`."""
    required_sites: np.ndarray
    """The objectives that could."""
    placing_order: np.ndarray
    """The objectives, those with the fewest hexes to choose from first."""
    hitting_rolls: np.ndarray
    """[hit value + MAX_HIT_VALUE] A bit for each roll."""
    salvo_bonus: int
    opening_fire: bool
    stacking: int
    rolls_to_recover: bool
    second_disruption_destroys: bool
    free_flight: int
    wait_in_orbit: bool
    last_captor: int
    """The last `Role` that can take a city."""
    # For players
    hit_chances: np.ndarray
    par: int
    outlooks: Array[Outlook]
    loss_tests: np.ndarray
    """Rows of a side, and a step of the victory conditions that counts its losses."""
    depths: np.ndarray
    """[side, hex] The distance from where the enemy starts."""
    bearings: np.ndarray
    """[hex] From -BEARING in the north-west to BEARING in the south-east."""
    noise: np.ndarray
    no_weights: Array[Weights]
    """One record of zeros, for a random player."""


def _is_counted(spec: Spec, side: str, group: str) -> bool:
    """Whether any victory condition or award counts this group's units."""
    conditions = [it for _, it in spec.all_conditions() if it.measure and it.measure[1] == side and not it.held]
    return not conditions or any(group in (it.groups or [group]) for it in conditions) or bool(spec.points)


def _stakes(spec: Spec, own: Aims, enemy: Aims) -> np.ndarray:
    """[kind]"""
    places = [
        unit.capacity * LIFTS_AT_STAKE * (unit.class_ == "dropship") + LIFTS_AT_STAKE * unit.starfield
        for unit in spec.units.values()
    ]
    return np.minimum(np.maximum(enemy.destroy, own.exit.max() * np.array(places)), 1) * FULL_STAKE


def _by_kind(values: Any) -> np.ndarray:
    return np.pad(values, (0, MAX_KINDS - len(values)))


def _deployments(spec: Spec, aims: dict[str, Aims], first_origin: int) -> Any:
    rows = []
    groups = [(side, name) for _, side, name, _ in spec.all_groups()]
    for number, (_, side, name, group) in enumerate(spec.all_groups()):
        posts = spec.kinds_matching([group.in_each_objective], []) if group.in_each_objective else []
        is_counted, is_site = _is_counted(spec, side, name), group.beside in spec.objectives
        is_ground = np.array([unit.is_ground for unit in spec.units.values()])
        stakes = _stakes(spec, aims[side], aims[spec.enemy_of(side)])
        rows.append(group.model_dump(include={"orbit", "hidden", "sheltered", "within"}) | {
            "origin": first_origin + number,
            "site": list(spec.objectives).index(group.beside) if is_site else NO_ANCHOR,
            "fort_group": groups.index((side, group.beside)) if group.beside and not is_site else NO_ANCHOR,
            "posts": _by_kind([kind in posts for kind in spec.units]),
            "stake": _by_kind(stakes * (is_counted | (~is_ground & aims[side].exit.any()))),
            "withdraws": _by_kind((aims[side].exit > 0) & is_ground & is_counted),
        })  # fmt: skip
    return Deployment.table(rows)


def _suspects(scenario: Scenario, side: str, deployments: Any) -> dict[str, int]:
    spec: Any = scenario.spec
    counters = [
        (spec.units[name], deployment.stake[scenario.kinds.index(name)])
        for (_, owner, _, group), deployment in zip(spec.all_groups(), deployments, strict=True)
        for name in [*(name for name, count in group.forces.items() for _ in range(count)), *group.buy]
        if owner == side and group.hidden
    ]
    armed = [unit for unit, _ in counters if unit.attack]
    return {
        "suspect_range": max((weapon.range for unit in armed for weapon in unit.weapons), default=0),
        "suspect_ew": max((unit.ew for unit in armed), default=0),
        "suspect_punch": min(sum(unit.ew + unit.attack for unit in armed) // max(len(armed), 1), MAX_PUNCH),
        "suspect_stake": sum(int(stake) for _, stake in counters) // max(len(counters), 1),
    }


def _relief(spec: Spec, side: str, deployments: Any) -> dict[str, int]:
    late = [
        (max(sum(group.forces.values()), 1), group.arrives, int(deployment.origin))
        for (_, owner, _, group), deployment in zip(spec.all_groups(), deployments, strict=True)
        if owner == side and group.enter and group.arrives > 1 and (any(group.forces.values()) or group.budget)
    ]
    return dict(zip(("relief_size", "relief_turn", "relief_origin"), max(late, default=(0, 0, 0)), strict=True))


def _depths(builder: Builder, side: str) -> np.ndarray:
    """From the enemy's own list if it has a place, since reinforcements may come from anywhere."""
    groups = {name: group for _, owner, name, group in builder.scenario.spec.all_groups() if owner != side}
    places = [group.enter + group.set_up for group in (groups[MAIN], *groups.values())]
    start = builder.scenario.places.mask(next(filter(None, places), ["anywhere"]))
    return builder.grid.distance[start].min(axis=0)


def _loss_tests(victory: Any, aims: dict[str, Aims]) -> np.ndarray:
    """None for a side whose losses matter in another way too: as points, or as units that cannot withdraw."""
    rows = []
    for seat, (own, enemy) in enumerate(permutations(aims.values())):
        pages = [seat * LEDGERS + ledger for ledger in (Ledger.DESTROYED, Ledger.REMAINING)]
        terms = np.concatenate([victory.terms[slice(*victory.term_starts[page : page + 2])] for page in pages])
        counts = np.isin(victory.steps["counter"], terms["counter"]) & (victory.steps["operation"] == Operation.TEST)
        if not (own.exit.any() or enemy.plays_for_points):
            rows += [(seat, step) for step in np.flatnonzero(counts)]
    return np.array(rows, np.int16).reshape(-1, 2)


def _noise(count: int) -> np.ndarray:
    """Fixed numbers, which a player reads from a random start to break ties."""
    bits = np.arange(1, count + 1, dtype=np.uint64) * GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * MIX_FIRST
    return (bits >> np.uint64(64 - NOISE_BITS)).astype(np.int16)


def _bearings(scenario: Scenario) -> np.ndarray:
    slant = sum(axis / max(np.ptp(axis), 1) for axis in scenario.board.centres)
    return np.rint((slant - np.min(slant) - 1) * BEARING).astype(np.int16)


def _rulings(spec: Spec) -> dict[str, Any]:
    rulings, values = spec.rulings, range(-MAX_HIT_VALUE, MAX_HIT_VALUE + 1)
    return rulings.model_dump(include={"opening_fire", "free_flight", "wait_in_orbit"}) | {
        "stacking": rulings.stacking or MAX_SIDE_UNITS,
        "rolls_to_recover": rulings.disruption == "recovers on 4+",
        "second_disruption_destroys": rulings.disruption == "second destroys",
        "last_captor": int(Role.INFANTRY if rulings.cities_taken_by == "infantry" else Role.GRAV),
        "salvo_bonus": spec.bonuses.salvo,
        "hitting_rolls": np.array([sum(1 << roll for roll in combat.hitting_rolls(spec, v)) for v in values], np.int16),
        "hit_chances": np.array(
            [combat.hits_in_36(spec, value) for value in range(values.start, values.start + LANES)], np.int16
        ),
        "par": par(spec),
    }


def prepare(scenario: Scenario) -> Tables:
    builder, board, mask = Builder(scenario), scenario.board, scenario.places.mask
    spec: Any = scenario.spec
    aims = {side: aims_of(scenario, side) for side in scenario.sides}
    groups = [group for _, _, _, group in spec.all_groups()]
    kinds, deployments = build_kinds(spec), _deployments(spec, aims, len(board))

    pins = sorted({label for group in groups if group.enter for labels in group.at.values() for label in labels})
    zones = [*(mask(group.enter) for group in groups), *(aim.exit_hexes for aim in aims.values()), mask(["anywhere"])]
    first_exit, first_pin = len(board) + len(groups), len(board) + len(zones)
    pinned_origins = np.zeros(len(board), np.int16)
    pinned_origins[[board.find(label) or 0 for label in pins]] = first_pin + np.arange(len(pins))
    fielded = kinds[[scenario.kinds.index(name) for side in scenario.sides for name in spec.fielded_kinds(side)]]
    reach = int(fielded.reach[fielded.reach < FAR].max(initial=1))
    stride = int(fielded.stride.max(initial=1))
    ways = {int(role) for role in fielded.role if role <= Role.GRAV}

    depths = np.array([_depths(builder, side) for side in scenario.sides])
    outlooks = [
        _suspects(scenario, side, deployments) | _relief(spec, side, deployments) | {
            "wants": np.pad(aim.hold > 0, (0, MAX_SITES - len(aim.hold))),
            "withdraws": aim.exit.any(),
            "exit_origin": first_exit + seat,
            "deadline": aim.deadline,
            "rear": np.argmax(np.where(aim.exit_hexes, depths[seat, : len(board)], -1)),
        }
        for seat, (side, aim) in enumerate(aims.items())
    ]  # fmt: skip
    required = [mask(site.at) & mask(spec.one_objective_in) for site in spec.objectives.values()]
    required_zones = np.array([builder.zone(zone) for zone in required], np.int16)
    common = builder.common()
    return Tables(
        **common,
        **_rulings(spec),
        kinds=kinds,
        ground=build_ground(builder, np.array(zones + [mask([label]) for label in pins]), reach, stride, ways),
        deployments=deployments,
        pinned_origins=pinned_origins,
        orbit_origin=first_pin - 1,
        required_zones=required_zones,
        required_sites=np.flatnonzero([zone.any() for zone in required]).astype(np.int16),
        placing_order=np.argsort([mask(site.at).sum() for site in spec.objectives.values()], kind="stable"),
        outlooks=Outlook.table(outlooks),
        loss_tests=_loss_tests(common["victory"], aims),
        depths=depths,
        bearings=_bearings(scenario),
        no_weights=Weights.zeros(1),
        noise=_noise(builder.grid.width + (1 << NOISE_START_BITS)),
    )
