"""The records in which the moving player works out a phase."""

from balancer.kernel.limits import HEX_SLOTS, MAX_SIDE_UNITS, MAX_SITES
from balancer.kernel.records import I16, I32, Array, Flag, Record, array

LANES = 32
"""As in `kernel.lanes`, which would bring numba with it."""
FIELD = HEX_SLOTS + 13 * LANES
"""The length of a row of hexes. Rows a multiple of 4,096 bytes apart would all compete for the same cache lines."""
MAX_GOALS = MAX_SIDE_UNITS + MAX_SITES + LANES
MAX_WEAPONS = 2
MAX_GUNS = MAX_WEAPONS * MAX_SIDE_UNITS + LANES


class Intent(Record):
    """What a unit wants of this phase's move, as multipliers of the survey's rows."""

    origin: I16
    goal_row: I32
    """Where the costs of the way to its goal start in `Ground.rows`."""
    here: I16
    """How far the goal is now."""
    slack: I16
    """Nearer to the goal than this is no better."""
    pull: I16
    guard: I16
    frailty: I16
    peril: I16
    wariness: I16
    closeness: I16
    flight: I16
    cover: I16
    most_lure: I16
    favoured: I16
    """A hex that has a bonus when reached on the ground, or NOWHERE."""
    bonus: I16
    may_fly: Flag
    jitter: I16
    """A mask for the noise."""
    noise: I16


class Foes(Record):
    """The enemy's units as the moving player sees them, by their number within the side. Objectives follow them."""

    q: Array[I16] = array(MAX_GOALS)
    r: Array[I16] = array(MAX_GOALS)
    hex: Array[I16] = array(MAX_GOALS)
    appeal: Array[I16] = array(MAX_GOALS)
    """NO_APPEAL for what is not on the map."""
    premium: Array[I16] = array(MAX_GOALS)
    """The part of its appeal that holds only for the first unit sent."""
    loot: Array[I16] = array(MAX_GOALS)
    """What a hit on it is worth; 0 while it is hidden or not on the map."""
    count: I32
    goal_count: I32


class Guns(Record):
    """The enemy's first weapons, by their unit's number within the side, and from `second` on his second weapons."""

    r: Array[I16] = array(MAX_GUNS)
    """ABSENT where there is no gun on the map."""
    hex: Array[I16] = array(MAX_GUNS)
    lines: Array[I16] = array(MAX_GUNS)
    """Its row of detection sums."""
    reach: Array[I16] = array(MAX_GUNS)
    ew: Array[I16] = array(MAX_GUNS)
    weight: Array[I16] = array(MAX_GUNS)
    ready: Array[I16] = array(MAX_GUNS)
    far: Array[I16] = array(MAX_GUNS)
    near: Array[I16] = array(MAX_GUNS)
    """Its strength times its weight, from afar and at range 1."""
    second: I32
    count: I32


class Stances(Record):
    """What each moving unit wants wherever it goes, by its number within the side. See `Intent`."""

    peril: Array[I16] = array(MAX_GOALS)
    wariness: Array[I16] = array(MAX_GOALS)
    closeness: Array[I16] = array(MAX_GOALS)
    flight: Array[I16] = array(MAX_GOALS)
    most_lure: Array[I16] = array(MAX_GOALS)
    shyness: Array[I16] = array(MAX_GOALS)
    """The sixteenths of its pull toward a goal that it gives up."""
    toll: Array[I16] = array(MAX_GOALS)
    """The appeal that each hex of a journey costs a goal."""
    in_time: Array[I16] = array(MAX_GOALS)
    """How far away a goal can be and still be reached."""
    foothold: Array[I16] = array(MAX_GOALS)


class Survey(Record):
    """What the moving player makes of each hex, from what he can see."""

    watch: Array[I16] = array(FIELD)
    """The ready guns that bear on it, each counted GUN times."""
    punch: Array[I16] = array(FIELD)
    """Their strengths, counted likewise."""
    sky: Array[I16] = array(FIELD)
    """As `watch`, for a unit in the air."""
    exposure: Array[I16] = array(FIELD)
    """The risk to an ordinary tank from all guns, ready or not."""
    nearness: Array[I16] = array(FIELD)
    """How far within the horizon the nearest enemy is."""
    lure: Array[I16] = array(FIELD)
    """What standing there is worth for its own sake."""
    company: Array[I16] = array(FIELD)
    """The lure, or the cost of sharing the hex."""
    prize: Array[I16] = array(FIELD)
    """What the unit now moving could do from there in the next phase."""
    prize_for: I32
    """The kind and EW of the units that the prizes hold good for, or NO_KIND."""


class Mover(Record):
    unit: I16
    to_come: I16
    """The share of its side that has yet to move after it, in 256ths."""
