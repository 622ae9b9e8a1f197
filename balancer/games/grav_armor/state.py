"""The records of a game of Grav Armor."""

from balancer.games.grav_armor.weights import Weights
from balancer.kernel.limits import HEX_SLOTS, MAX_SIDE_UNITS, MAX_SITES, SIDES, UNIT_SLOTS
from balancer.kernel.records import I8, I16, I32, I64, Array, Code, Flag, Record, array
from balancer.kernel.state import OWN_EVENTS, Core, Entry, Piece, Seat

__all__ = ["Weights"]

LANES = 32
"""As in `kernel.lanes`, which would bring numba with it."""
FIELD = HEX_SLOTS + 13 * LANES
"""The length of a row of hexes. Rows a multiple of 4,096 bytes apart would all compete for the same cache lines."""
MAX_ROUTE = 40
MAX_SALVO = 8
MAX_GOALS = MAX_SIDE_UNITS + MAX_SITES
MAX_WEAPONS = 2
ABSENT = 1000
"""The coordinate of a unit that is not standing on the map."""
NO_SHOT = -1
"""The reach of a unit that cannot fire."""


class Role(Code):
    """A unit's class. Those up to GRAV are ground units, and are also ways to move."""

    INFANTRY = 0
    HOVER = 1
    GRAV = 2
    FIGHTER = 3
    DROPSHIP = 4
    FORT = 5
    ORTILLERY = 6
    DUMMY = 7


FLIGHT = 3
"""The fourth way to move."""
WAYS = 4


class Effect(Code):
    MISS = 0
    NO_EFFECT = 1
    DISRUPTED = 2
    LOSES_1_EW = 3
    LOSES_2_EW = 4
    DESTROYED = 5


class Moment(Code):
    OPENING = 0
    INTERRUPTING = 1
    CLOSING = 2


class Tactic(Code):
    ORTILLERY = 0
    FREE_FLIGHT = 1
    INTERRUPTING_FIRE = 2
    HIDING = 3
    SALVOS = 4
    CARRIERS = 5


class Player(Seat):
    weights: Weights


class Unit(Piece):
    carrier: I16
    first_passenger: I16
    next_passenger: I16
    load: I16
    """The places that its passengers take."""
    capacity: I16
    value: I16
    stake: I16
    """With `value`, what is lost with it, passengers included."""
    role: I8
    ew: I8
    shots: I8
    """A bit for each weapon that may still fire in this phase."""
    stands: Flag
    """It is on the map, neither carried nor in the middle of a move."""
    airborne: Flag
    flew: Flag
    moved: Flag
    disrupted: Flag
    hidden: Flag
    sheltered: Flag
    # Its player's notes
    posted: Flag
    """It had to start in an objective."""
    leaving: Flag
    rearguard: Flag
    elusive: Flag
    """It is of a group that hides, and its loss counts toward victory."""
    booked: Flag
    """A ship has come down for it in this phase."""
    goal: I16
    ride: I16
    """The infantry that a carrier is to fetch."""


class Lineup(Record):
    """A side's units, laid out for vectors: by their number within the side, and by hex."""

    q: Array[I16] = array(MAX_SIDE_UNITS)
    r: Array[I16] = array(MAX_SIDE_UNITS)
    reach: Array[I16] = array(MAX_SIDE_UNITS)
    hiding: Array[I16] = array(MAX_SIDE_UNITS)
    living: Array[I16] = array(MAX_SIDE_UNITS)
    """The first `count` are those not yet gone, in the order in which they move."""
    stack: Array[I16] = array(FIELD)
    """Ground units."""
    blocks: Array[I16] = array(FIELD)
    """Whatever the enemy cannot enter."""
    count: I16
    hidden: I16
    needs_roll_call: Flag
    """It has craft, or a unit was disrupted."""
    at_stake: Flag
    """Its further losses can still change the result."""
    refuge: I16
    """Where its player means to gather those who are leaving."""


class Foes(Record):
    """The enemies on the map, as the moving player sees them. Up to `goal_count`, objectives follow them."""

    q: Array[I16] = array(MAX_GOALS)
    r: Array[I16] = array(MAX_GOALS)
    hex: Array[I16] = array(MAX_GOALS)
    appeal: Array[I16] = array(MAX_GOALS)
    role: Array[I16] = array(MAX_SIDE_UNITS)
    guard: Array[I16] = array(MAX_SIDE_UNITS)
    """What it takes off a hit value."""
    loot: Array[I16] = array(MAX_SIDE_UNITS)
    """What a hit on it is worth; 0 while it is hidden."""
    veil: Array[I16] = array(MAX_SIDE_UNITS)
    reach: Array[I16] = array(MAX_SIDE_UNITS)
    """Its range, if it was ready when the moves began."""
    exposed: Array[I16] = array(MAX_SIDE_UNITS)
    """All bits set, unless its city shelters it from all but its neighbours."""
    count: I32
    goal_count: I32
    has_captors: Flag
    """Some, on the map or to come, might take an objective."""


class Gun(Record):
    """An enemy weapon in the survey."""

    ranges: I32
    lines: I32
    """Its rows of distances and of detection sums."""
    reach: I16
    ew: I16
    weight: I16
    ready: I16
    """Its weight, or 0."""
    far: I16
    near: I16
    """Its strength times `ready`, from afar and at range 1."""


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


class Intent(Record):
    """What the unit now moving wants, as multipliers of the survey's rows."""

    origin: I32
    goal: I32
    goal_way: I32
    here: I32
    """How far the goal is now."""
    slack: I32
    """Nearer to the goal than this is no better."""
    pull: I32
    guard: I32
    frailty: I32
    peril: I32
    wariness: I32
    closeness: I32
    flight: I32
    cover: I32
    most_lure: I32
    favoured: I32
    jitter: I32
    """A mask for the noise."""
    noise: I32


class State(Core):
    units: Array[Unit] = array(UNIT_SLOTS)
    players: Array[Player] = array(SIDES)
    lineups: Array[Lineup] = array(SIDES)
    # The printed terrain with this game's cities on it
    cover: Array[I16] = array(FIELD)
    veil: Array[I16] = array(FIELD)
    """What each hex adds to a detection sum."""
    entry: Array[I16] = array(WAYS, FIELD)
    city: Array[I16] = array(FIELD)
    """One more than the number of the objective there, or 0."""
    city_gap: Array[I8] = array(FIELD)
    """The distance to the nearest city, and at least 1."""
    manned: I64
    """A bit for each objective that has the unit which `in-each-objective` asks for."""
    moment: I8
    salvo: Array[I16] = array(MAX_SALVO)
    """The targets of the shot about to be fired."""
    # The players' working space
    survey: Survey
    foes: Foes
    guns: Array[Gun] = array(MAX_WEAPONS * MAX_SIDE_UNITS)
    spare_gun: Gun
    far_shots: Array[I16] = array(LANES)
    near_shots: Array[I16] = array(LANES)
    spare_ew: Array[I16] = array(LANES)
    starts: Array[I16] = array(LANES)
    intent: Intent
    route: Array[I16] = array(MAX_ROUTE)
    """The hexes of a move, last first."""
    steps: I32
    flying: Flag
    fires_again: Flag
    """The moving side has a firing phase to come."""
    ships_to_come: Flag
    """The moving side has a ship that may yet land or lift in this phase."""
    toll: I32
    """The appeal that a turn's journey costs a goal."""
    to_come: I32
    """The share of the moving side that has yet to move, in 256ths."""
    nerve: I32
    """The share of his caution that the moving player keeps in this phase, in 256ths."""
    turns_left: I32
    haste: I32
    """256 divided by the turns left, this one included."""


class Own(Code):
    FLY = OWN_EVENTS
    BOARD = OWN_EVENTS + 1
    UNLOAD = OWN_EVENTS + 2
    DESCEND = OWN_EVENTS + 3
    LIFT = OWN_EVENTS + 4
    ORBIT = OWN_EVENTS + 5
    RECOVER = OWN_EVENTS + 6
    HIDE = OWN_EVENTS + 7
    SPOT = OWN_EVENTS + 8


class Event(Entry):
    parts: Weights
    moment: I8
    weapon: I8
    distance: I8
    cover: I8
    salvo: I16
    ew: I8
    target_ew: I8
    roll: I8
    effect_roll: I8
    effect: I8
