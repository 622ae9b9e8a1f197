"""The records of a game of Grav Armor."""

from balancer.games.grav_armor.weights import Weights
from balancer.games.grav_armor.workspace import FIELD, LANES, MAX_WEAPONS, Foes, Guns, Intent, Mover, Stances, Survey
from balancer.kernel.limits import MAX_SIDE_UNITS, MAX_SITES, SIDES, UNIT_SLOTS
from balancer.kernel.records import I8, I16, I32, I64, Array, Code, Flag, Record, array
from balancer.kernel.state import OWN_EVENTS, Core, Entry, Piece, Seat

__all__ = ["Weights"]

COLUMN = UNIT_SLOTS + LANES
"""The length of a row of units, with a margin for the same reason as FIELD."""
MAX_ROUTE = 40
MAX_SALVO = 8
ABSENT = 1000
"""The coordinate of a unit that is not standing on the map."""
NO_SHOT = -1
"""The reach of a unit that cannot fire."""
NO_KIND = -1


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


PLAIN_TARGET = int(Role.FIGHTER)
"""No weapon has a bonus against this class or those after it."""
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
    role: I8
    ew: I8
    stands: Flag
    """It is on the map, neither carried nor in the middle of a move."""
    airborne: Flag
    flew: Flag
    moved: Flag
    hidden: Flag
    sheltered: Flag
    # Its player's notes
    posted: Flag
    """It had to start in an objective."""
    leaving: Flag
    rearguard: Flag
    goal: I16
    ride: I16
    """The infantry that a carrier is to fetch."""
    intent: Intent


class Roll(Record):
    """All units, laid out for vectors, by their index."""

    q: Array[I16] = array(COLUMN)
    """ABSENT unless it stands on the map. What follows, up to `aloft`, holds only while it does."""
    r: Array[I16] = array(COLUMN)
    hex: Array[I16] = array(COLUMN)
    cover: Array[I16] = array(COLUMN)
    veil: Array[I16] = array(COLUMN)
    city: Array[I16] = array(COLUMN)
    harm: Array[I16] = array(COLUMN)
    """The share of its worth that a hit there takes."""
    aloft: Array[I16] = array(COLUMN)
    hiding: Array[I16] = array(COLUMN)
    disrupted: Array[I16] = array(COLUMN)
    shots: Array[I16] = array(COLUMN)
    """A bit for each weapon that may still fire in this phase."""
    reach: Array[I16] = array(COLUMN)
    """Its longest range while it has a shot, or NO_SHOT."""
    ew: Array[I16] = array(COLUMN)
    laden: Array[I16] = array(COLUMN)
    value: Array[I16] = array(COLUMN)
    stake: Array[I16] = array(COLUMN)
    """With `value`, what is lost with it, passengers included."""
    # As its kind and its group have them
    role: Array[I16] = array(COLUMN)
    defence: Array[I16] = array(COLUMN)
    range: Array[I16] = array(MAX_WEAPONS, COLUMN)
    attack: Array[I16] = array(MAX_WEAPONS, PLAIN_TARGET + 1, COLUMN)
    """By the target's class, with its bonus."""
    salvo: Array[I16] = array(MAX_WEAPONS, COLUMN)
    usual_shot: Array[I16] = array(COLUMN)
    close: Array[I16] = array(MAX_WEAPONS, COLUMN)
    frailty: Array[I16] = array(COLUMN)
    pace: Array[I16] = array(COLUMN)
    stride: Array[I16] = array(COLUMN)
    immobile: Array[I16] = array(COLUMN)
    starfield: Array[I16] = array(COLUMN)
    sheltered: Array[I16] = array(COLUMN)
    # The players' notes
    elusive: Array[I16] = array(COLUMN)
    """It is of a group that hides, and its loss counts toward victory."""
    fleeing: Array[I16] = array(COLUMN)
    """It is leaving, and not of the rearguard."""
    booked: Array[I16] = array(COLUMN)
    """A ship has come down for it in this phase, or a carrier has set up with it."""
    bounty: Array[I16] = array(COLUMN)
    """What a moving unit is worth to the player who fires."""
    stacked: Array[I16] = array(COLUMN)
    """In opening or closing fire, the counters in a moving unit's hex that a salvo could take in, itself included."""
    fallback: Array[I16] = array(MAX_WEAPONS, COLUMN)
    """The value of the shot that a weapon is sure to have when the moves are over, or 0."""


class Lineup(Record):
    """A side's units in order, and by hex."""

    living: Array[I16] = array(MAX_SIDE_UNITS)
    """The first `count` are those not yet gone, in the order in which they move."""
    stack: Array[I16] = array(FIELD)
    """Ground units."""
    blocks: Array[I16] = array(FIELD)
    """Whatever the enemy cannot enter."""
    count: I16
    hidden: I16
    needs_roll_call: Flag
    """It has craft to come, or a unit was disrupted."""
    eviction: I16
    """What its player adds to the worth of an enemy in an objective."""
    at_stake: Flag
    """Its further losses can still change the result."""
    refuge: I16
    """Where its player means to gather those who are leaving."""


class State(Core):
    units: Array[Unit] = array(UNIT_SLOTS)
    players: Array[Player] = array(SIDES)
    lineups: Array[Lineup] = array(SIDES)
    roll: Roll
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
    guards_sent: Array[I16] = array(SIDES, MAX_SITES)
    """The units that have set up by each objective."""
    moment: I8
    salvo: Array[I16] = array(MAX_SALVO)
    """The targets of the shot about to be fired."""
    # The players' working space
    survey: Survey
    foes: Foes
    guns: Guns
    stances: Stances
    far_shots: Array[I16] = array(LANES)
    near_shots: Array[I16] = array(LANES)
    spare_ew: Array[I16] = array(LANES)
    placing: Intent
    """Its noise serves the set-up, and a random player's fire."""
    fits: Array[I16] = array(MAX_SIDE_UNITS + LANES)
    """How well each unit suits the rearguard."""
    movers: Array[Mover] = array(MAX_SIDE_UNITS)
    """The first `mover_count` are those who are to move in this phase, in order."""
    mover_count: I32
    route: Array[I16] = array(MAX_ROUTE)
    """The hexes of a move, last first."""
    steps: I32
    flying: Flag
    fires_again: Flag
    """The moving side has a firing phase to come."""
    ships_to_come: Flag
    """The moving side has a ship that may yet land or lift in this phase."""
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
