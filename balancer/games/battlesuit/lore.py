"""What players know before the game: the worth of a shot, the lie of the land, and what each side is playing for."""

from typing import Any

import numpy as np

from balancer.games.battlesuit.numbers import GONE, Numbers
from balancer.games.battlesuit.schema import TOP_STRENGTH
from balancer.games.battlesuit.state import Effect, Role
from balancer.games.battlesuit.terrain import RANGE_BANDS, SEEN, Lie, Terrain
from balancer.games.common import Builder
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import HEX_SLOTS, SIDES
from balancer.kernel.records import I8, I16, I32, Array, Bundle, Flag, Record
from balancer.scenario.aims import Aims, aims_of, expected_counts

FULL_HARM = 63
NO_STRENGTH = 190
"""Where strength 0 is in a row of `harm`. The schema's limits keep every strength within the row."""
HARM_ROW = 256
HOPELESS = -60
"""A modifier that no strength makes up for."""
FULL_STAKE = 32
SHOCK_SHARE = 0.3
"""Shock is taken to cost a man this share of his worth: about a turn and a half, and the risk of panic."""
BODY = 2
"""What a unit is worth beyond its attack strength, for drawing fire and for targeting."""
ANY_TARGET = 8
COMMAND_WORTH = 12
NEAR_GOAL = 24
"""A target counts as a leader within this distance of its goal."""
BYTE = 8
NOISE = 16
USUAL_GAP = 30
MARCH_PACE = 4
"""A heavy weapon's points a turn."""
FULL_VIEW = 32
LAST_LAP = 6
"""The ground within this distance of a goal is where an attacker has to halt before he gets there."""
WAYS_TO_ROLL = np.array([0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])


class Outlook(Record):
    """One side's situation."""

    home: I16
    """The middle of where it starts."""
    front: I8
    rear: I8
    """The least and greatest `depth` of where it starts."""
    left: I8
    right: I8
    """The least and greatest `lateral`."""
    first_goal: I16
    last_goal: I16
    """The lowest and highest numbers of the points where its goals may be."""
    usual_kind: I8
    hurry: I16
    deadline: I16
    waits: Flag
    """It wins if nothing happens."""
    races: Flag
    """It has somewhere to get to within a turn limit, so the clock sets its pace."""
    runs: Flag
    wrecks: Flag
    fights: Flag
    """Destroying men counts toward its victory."""
    can_withdraw: Flag


class Prize(Record):
    """A kind of unit as a target."""

    column: I32
    """Where in `harms` a shot at it of strength 0 is."""
    worth: I16
    """What it is worth, if built as this kind, whatever the player's tastes."""
    stake: I8
    attack: I8


class Lore(Bundle):
    outlooks: Array[Outlook]
    long_march: int
    """The turns by which sides that start far apart are forced to close sooner."""
    harm: np.ndarray
    """[(side * kinds + kind) * 2 + in shock, NO_STRENGTH + strength] -> the share of it lost to one shot."""
    harms: np.ndarray
    """The same, flat."""
    aiming: np.ndarray
    """[may fire without sight, lie of a to b] -> as `firing`, but so low that nothing is hurt where he may not."""
    firing: np.ndarray
    """[lie of a to b] -> the modifier for sight, height and range when a fires at b."""
    exchanges: np.ndarray
    """The same in the low byte, and in the high byte that for when b fires at a."""
    prizes: np.ndarray
    """[side, kind] of `Prize`."""
    nearness: np.ndarray
    """[side, hex] -> how far within NEAR_GOAL of its goals the point is."""
    stakes: np.ndarray
    """[side, kind] -> the enemy's stake in destroying one, up to FULL_STAKE."""
    runs: np.ndarray
    """[side, kind] -> whether it is to leave the map."""
    holds: np.ndarray
    """[objective] -> whether it matters to either side."""
    distances: np.ndarray
    """The rows of `grid.distance`, followed by those of `to_exit`."""
    to_exit: np.ndarray
    to_goal: np.ndarray
    """[side, hex] -> the distance to wherever its exits, objectives or the enemy's bunkers may be, or FAR."""
    depth: np.ndarray
    """[side, hex] -> the distance from where the enemy starts."""
    lateral: np.ndarray
    """[side, hex] -> points to the right of the middle of the map, facing the enemy."""
    vista: np.ndarray
    """[side, hex] -> how much of the ground toward the enemy is in sight, up to FULL_VIEW."""
    watch: np.ndarray
    """[side, hex] -> the same for the ground near the enemy's goals, with what is close at hand counted twice."""
    noise: np.ndarray


def _harm(numbers: Numbers, stakes: np.ndarray) -> np.ndarray:
    """[kind, in shock, strength]"""
    kinds: Any = numbers.kinds
    worth = np.zeros(GONE + 1)
    worth[: len(kinds)] = kinds.attack + BODY + stakes * TOP_STRENGTH / FULL_STAKE
    shock, kill = numbers.combat & Effect.SHOCK > 0, numbers.combat & Effect.KILL > 0
    kept = (
        np.minimum(worth[kinds.after[:, numbers.combat & Effect.DAMAGE]] / worth[: len(kinds), None, None], 1) * ~kill
    )
    fright = np.select([kinds.role == Role.SUIT, kinds.role == Role.UNARMORED], [SHOCK_SHARE, 1])[:, None, None]
    lost = 1 - np.stack([kept * (1 - fright * shock), kept], axis=1)
    by_strength = np.ceil(lost @ WAYS_TO_ROLL / 36 * FULL_HARM - 1e-9)
    strengths = np.arange(HARM_ROW) - NO_STRENGTH
    return by_strength[..., strengths.clip(0, TOP_STRENGTH)] * (strengths >= 0)


def _by_lie(numbers: Numbers, below: int, above: int) -> np.ndarray:
    """Twice over, since being nearly seen makes no difference to a shot."""
    modifiers = np.array([numbers.no_sight, 0, below, above]) - np.arange(RANGE_BANDS)[:, None]
    return np.tile(modifiers.astype(np.int16).ravel(), 2)


def _start(builder: Builder, side: str, roles: tuple[str, ...]) -> np.ndarray:
    """Where the side's units of these roles may start."""
    spec: Any = builder.scenario.spec
    names: list[str] = []
    for _, owner, _, group in spec.all_groups():
        kinds = [name for name, count in group.forces.items() if count] + group.buy
        for kind in (kind for kind in kinds if owner == side and spec.units[kind].role in roles):
            pins = group.at.get(kind, [])
            names += pins + (group.set_up + group.enter) * (len(pins) < group.forces.get(kind, 0) or kind in group.buy)
    return builder.scenario.places.mask(list(dict.fromkeys(names)))


def _distance_to(builder: Builder, mask: np.ndarray) -> np.ndarray:
    return builder.grid.distance[mask].min(axis=0, initial=FAR)


def _view(seen: np.ndarray) -> np.ndarray:
    return (FULL_VIEW * seen // max(seen.max(), 1)).astype(np.int8)


def _watch(terrain: Terrain, to_goal: np.ndarray) -> np.ndarray:
    lies = terrain.lies[to_goal[: len(terrain.lies)] <= LAST_LAP]
    seen = lies & SEEN != 0
    return _view(seen.sum(axis=0) + (seen & (lies % np.int8(Lie.NEARLY_SEEN) < Lie.BAND)).sum(axis=0))


class _Side:
    def __init__(self, builder: Builder, terrain: Terrain, side: str) -> None:
        scenario, count = builder.scenario, builder.grid.count
        spec: Any = scenario.spec
        enemy = spec.enemy_of(side)
        own, theirs = (_start(builder, name, ("suit", "unarmored", "drone")) for name in (side, enemy))
        own, theirs = (mask if mask.any() else ~mask for mask in (own, theirs))
        self.aims: Aims = aims_of(scenario, side)
        roles = np.array([unit.role for unit in spec.units.values()])
        prey = self.aims.destroy * expected_counts(scenario, enemy)
        wrecks = bool(prey[roles == "bunker"].any())
        exits = self.aims.exit_hexes if self.aims.exit.any() else scenario.places.mask(spec.sides[side].exits)
        self.runs = (self.aims.exit > 0) & exits.any()
        sites = [
            name for site, it in zip(self.aims.hold, spec.objectives.values(), strict=True) if site for name in it.at
        ]
        goals = scenario.places.mask(sites) | exits & self.runs.any() | _start(builder, enemy, ("bunker",)) & wrecks
        self.to_exit, self.to_goal, self.depth = (_distance_to(builder, mask) for mask in (exits, goals, theirs))
        places = np.array([1, 1j]) @ np.array(scenario.board.centres)
        facing = places[theirs].mean() - places[own].mean()
        facing = 1j * np.sign(facing.imag) if abs(facing.imag) >= abs(facing.real) else np.sign(facing.real)
        lateral = np.rint(((places - places.mean()) / (facing or 1j)).imag)
        self.lateral = builder.row(lateral, np.int8)
        ahead = self.depth[:count] <= np.median(self.depth[:count][own])
        self.vista = _view(np.count_nonzero(terrain.lies[ahead] & SEEN, axis=0))
        self.outlook = {
            "home": np.argmin(abs(places - places[own].mean())),
            "front": self.depth[:count][own].min(),
            "rear": self.depth[:count][own].max(),
            "left": lateral.min(),
            "right": lateral.max(),
            "first_goal": goals.argmax(),
            "last_goal": count - 1 - goals[::-1].argmax(),
            "usual_kind": np.argmax(expected_counts(scenario, side) * np.isin(roles, ["suit", "unarmored"])),
            "hurry": self.aims.hurry,
            "deadline": self.aims.deadline,
            "waits": spec.turns is not None and spec.levels()[-1].winner == side,
            "races": spec.turns is not None and goals.any(),
            "runs": self.runs.any(),
            "wrecks": wrecks,
            "fights": prey[roles != "bunker"].any(),
            "can_withdraw": exits.any() and spec.leftovers_lost,
        }


def _prizes(builder: Builder, numbers: Numbers, side: int, stakes: np.ndarray) -> Any:
    spec: Any = builder.scenario.spec
    kinds: Any = numbers.kinds
    commanded = spec.sides[builder.scenario.sides[side]].command_control
    return Prize.table([
        {
            "column": (side * len(kinds) + number) * 2 * HARM_ROW + NO_STRENGTH,
            "worth": ANY_TARGET + COMMAND_WORTH * (commanded and kind.commands),
            "stake": stakes[number],
            "attack": kind.attack,
        }
        for number, kind in enumerate(kinds)
    ])  # fmt: skip


def lore_of(builder: Builder, terrain: Terrain, numbers: Numbers) -> Lore:
    sides = [_Side(builder, terrain, name) for name in builder.scenario.sides]
    wanted = np.array([sides[SIDES - 1 - index].aims.destroy for index in range(SIDES)])
    stakes = np.ceil(FULL_STAKE * wanted / np.maximum(wanted.max(axis=1, keepdims=True), 1e-9) - 1e-9)
    holds = np.maximum(*(side.aims.hold for side in sides)) > 0
    rows = ("runs", "to_exit", "to_goal", "depth", "lateral", "vista")
    harm = np.array([_harm(numbers, row) for row in stakes], np.int8).reshape(-1, HARM_ROW).copy()
    firing = _by_lie(numbers, numbers.uphill, numbers.downhill)
    return Lore(
        outlooks=Outlook.table([side.outlook for side in sides]),
        long_march=max(int(max(side.outlook["rear"] for side in sides)) - USUAL_GAP, 0) // MARCH_PACE,
        harm=harm,
        harms=harm.ravel(),
        aiming=np.array([np.where(np.arange(len(firing)) & SEEN, firing, HOPELESS), firing], np.int16),
        firing=firing,
        exchanges=firing + (_by_lie(numbers, numbers.downhill, numbers.uphill) << BYTE),
        prizes=np.array([_prizes(builder, numbers, side, stakes[side]) for side in range(SIDES)]),
        nearness=np.array([(NEAR_GOAL - side.to_goal).clip(0) for side in sides]),
        stakes=stakes.astype(np.int8),
        holds=holds,
        watch=np.array([_watch(terrain, enemy.to_goal) for enemy in reversed(sides)]),
        distances=np.vstack([builder.grid.distance, *(side.to_exit for side in sides)]),
        noise=(np.random.PCG64(0).random_raw(2 * HEX_SLOTS) % NOISE).astype(np.int8),
        **{name: np.array([getattr(side, name) for side in sides]) for name in rows},
    )
