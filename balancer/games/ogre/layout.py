"""The shape of a scenario's tables. `tables.prepare` fills them."""

import numpy as np

from balancer.games.ogre.ground import Step
from balancer.games.ogre.paths import Span
from balancer.games.ogre.schema import MAX_SYSTEMS
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.limits import HEX_SLOTS, SIDES
from balancer.kernel.records import I8, I16, I32, Array, Bundle, Flag, Record, array
from balancer.kernel.tables import Common

STAKE_BITS = 10
WHOLE_STAKE = 1 << STAKE_BITS
EXPOSED = 24
"""The exposure of a unit in the open. Cover divides it."""
TERRAIN_ROW = HEX_SLOTS + 576
WAYS_OUT = 2 * SIDES
NOISE_OFFSETS = 4096
NOISE_MASK = (1 << 15) - 1


class Weapon(Record):
    points: I32
    """Hundredths that the enemy scores for shooting one off."""
    attack: I8
    range: I8
    defence: I8
    count: I8
    hurts: I8
    fires: I8


class Kind(Record):
    """A unit type. One that is no Ogre has its own gun, or each squad's, as its only weapon system."""

    weapons: Array[Weapon] = array(MAX_SYSTEMS)
    systems: I8
    firepower: I16
    range: I8
    defence: I8
    move: I8
    second_move: I8
    terrain_class: I8
    route_class: I8
    """Its row of `reach` and `routes`. Classes that this map treats alike share one, which spares the cache."""
    striking_class: I8
    """Its row of `covered`, if it is an armed vehicle that can move."""
    bulk: I8
    """In thirds of a vehicle."""
    is_ogre: Flag
    is_infantry: Flag
    is_post: Flag
    is_train: Flag
    armed: Flag
    open_to: I8
    """The sorts of weapon that can hurt it on land."""
    treads: I16
    treads_lost: I16
    store: I8
    size: I8
    ram_dice: I8
    rammed_treads: I8
    ramming_treads: I8
    material: I16
    """What players think one is worth as a fighting unit."""


class Interest(Record):
    """What a unit type means to a side's victory."""

    points: I32
    """The hundredths that it scores for destroying one of the enemy's."""
    stake: I16
    """In destroying one of the enemy's, out of WHOLE_STAKE."""
    toll: I16
    """The same in the victory level that also asks the side to leave the map, so that it must come first."""
    prize: Flag
    """The enemy's is worth guarding."""
    decisive: Flag
    scores_damage: Flag
    """The side scores the lost parts of the enemy's."""
    wants_exit: Flag
    errand: Flag
    """One of its own can score without fighting."""


class Purpose(Record):
    """What a side is there for."""

    deadline: I16
    pressed: Flag
    """Waiting cannot win it the game."""
    raids: Flag
    """It came in from outside to score points, and may leave again."""
    has_toll: Flag
    """It has something to do before it leaves."""
    runs: Flag
    """Some of its units want to leave the map."""
    line_stake: I16
    """In cutting the train's line."""
    across: I16
    """The last position across the map."""
    first_target: I16
    end_target: I16
    first_limit: I8
    end_limit: I8
    first_wave: I8
    end_wave: I8


class Structure(Record):
    points: Array[I32] = array(SIDES)
    hex: I16
    other: I16
    along: I16
    """The position on the train's line that its loss bars, from 1; or 0."""
    sort: I8
    defence: I8


class Limit(Record):
    zone: I16
    attack: I16


class Wave(Record):
    """A group's random reinforcements."""

    group: I8
    rows: I8
    entries: I8
    hexes: Array[I16] = array(36)


class Camp(Record):
    """Where a group sets up or enters."""

    first: I16
    end: I16
    """The whole vectors that hold its zone."""
    deepest: I8
    roomy: Flag
    """Its zone can hold its infantry as single squads."""


class Ways(Record):
    """The steps out of a hex for one class of unit, in one line of the cache. Flags are a bit for each direction."""

    beside: Array[I16] = array(DIRECTIONS)
    costs: Array[I8] = array(2, DIRECTIONS)
    """[INTACT or CUT, direction]"""
    onward: Array[I8] = array(2)
    """[INTACT or CUT] Those after which a unit may go on."""
    roads: Array[I8] = array(2)
    """Those that count toward the road bonus."""
    first_only: Array[I8] = array(2)
    stops: Array[I8] = array(2)


class Terrain(Record):
    """What a class of unit makes of each hex. The extra length keeps rows from competing for the same cache lines."""

    exposure: Array[I8] = array(TERRAIN_ROW)
    shelter: Array[I8] = array(TERRAIN_ROW)
    """What cover adds to the multiplier; negative where the unit could not fire."""
    peril: Array[I8] = array(TERRAIN_ROW)
    """How bad it is to enter across country."""
    sure_peril: Array[I8] = array(TERRAIN_ROW)
    """The same, but 0 where a road may avoid it."""
    rough: Array[I8] = array(TERRAIN_ROW)
    """1 where some step into the hex stops the unit."""


class Switches(Bundle):
    room: int
    """Thirds of a vehicle that a side may have in a hex."""
    overruns: bool
    spillover: bool
    ap_combines: bool
    infantry_blocks_ogre: bool
    terrain_disabled_dies: bool
    joint_overruns: bool
    ramming_in_overruns: bool
    town_falls_to_d: bool
    cut_from_close: bool
    hazard: int
    recovery: int
    ram_kills: int
    train_marker: int
    stranded_ends_game: bool


class Tables(Common):
    rules: Switches
    kinds: Array[Kind]
    results: np.ndarray
    """[column, roll - 1]"""
    faces: np.ndarray
    """[result, column] How many of the six rolls give it."""
    ways: Array[Ways]
    """[class, hex]"""
    beside: np.ndarray
    """[hex, direction] The neighbour, or the hex itself at the map's edge."""
    entries: Array[Step]
    """[class, cut, hex]"""
    open: np.ndarray
    """[class, cut, width] 1 where a unit can stand."""
    cover: np.ndarray
    """[is infantry, hex] The multiplier of defence."""
    tread_roll: np.ndarray
    wet: np.ndarray
    bridged: np.ndarray
    rails: np.ndarray
    """[hex] A bit for each direction in which a railway runs."""
    structures: Array[Structure]
    line: np.ndarray
    """The train's hexes, from position 1."""
    along: np.ndarray
    """[hex] Its position on the line, or 0."""
    limits: Array[Limit]
    waves: Array[Wave]
    wave_counts: np.ndarray
    """[wave, row, kind]"""
    set_up_order: np.ndarray
    spots: np.ndarray
    nearer: np.ndarray
    """See `paths.Surroundings`, whose radius is the most hexes that a unit can cover in a move."""
    needed: np.ndarray
    """[route class, from, cell] The points that a fresh move there takes, on an empty and undamaged map."""
    reach: Array[Span]
    """[route class, points, from, span] The same, as the hexes that so many points reach."""
    covered: np.ndarray
    """[striking class, from, vector] A bit for each hex that such a vehicle can fire on after one move."""
    direct: np.ndarray
    """[route class, from, byte] See `paths.direct_of`. It holds even when every road is cut."""
    distances: np.ndarray
    distance_starts: np.ndarray
    """See `paths.distance_strips`."""
    q: np.ndarray
    r: np.ndarray
    """The grid's, padded to whole vectors."""
    window_firsts: np.ndarray
    window_lengths: np.ndarray
    """See `paths.windows_of`."""
    road_bonus: int
    """1 on a map where it can be earned, or else 0."""

    interests: Array[Interest]
    """[side, kind]"""
    exit_points: np.ndarray
    """[side, turn, kind] The hundredths for leaving. Later turns are like the last."""
    purposes: Array[Purpose]
    targets: np.ndarray
    """The structures that a side wants destroyed, between its `first_target` and `end_target`."""
    site_stakes: np.ndarray
    site_tolls: np.ndarray
    """[side, objective]"""
    routes: np.ndarray
    """[route class, goal, width] The goals are each hex, and then each way out. The rows of `across` follow."""
    ways_out: np.ndarray
    """[2 * side + whether the exit must score] -> zone"""
    to_way_out: np.ndarray
    """[way out, width] Straight distances."""
    camps: Array[Camp]
    depth: np.ndarray
    """[group, width] Hexes behind the front of its zone."""
    across: np.ndarray
    """[side, width] Position across the map, at right angles to the way to the enemy."""
    terrain: Array[Terrain]
    """[class]"""
    risk: np.ndarray
    """[is smooth, odds in eighths] Expected loss, out of 32,767: by the columns of the table, or in proportion."""
    odds_yield: np.ndarray
    """[column] In an overrun, minus the logarithm of a lone target's chance to survive."""
    noise: np.ndarray
