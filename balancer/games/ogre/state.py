"""The records of a game in play: units, players, working space and log."""

from balancer.games.ogre.schema import MAX_MOVE, MAX_STRUCTURES, MAX_SYSTEMS, MAX_ZONE_LIMITS
from balancer.games.ogre.views import VECTOR, Mark, Outlook, Stance
from balancer.games.ogre.weights import Weights
from balancer.kernel.limits import HEX_SLOTS, MAX_SIDE_UNITS, MAX_SITES, SIDES, UNIT_SLOTS
from balancer.kernel.records import I8, I16, I32, I64, Array, Code, Flag, Record, array
from balancer.kernel.state import OWN_EVENTS, Core, Entry, Piece, Seat

__all__ = ["Weights"]

TREADS = MAX_SYSTEMS
"""The part of an Ogre that is not one of its weapon systems."""
NO_STRUCTURE = MAX_STRUCTURES
MAX_MARKS = 2 * MAX_SIDE_UNITS + 2 * MAX_STRUCTURES + 3 * MAX_SITES
NO_MARK = MAX_MARKS
MAX_GUNS = MAX_SIDE_UNITS * MAX_SYSTEMS
ACROSS = 96
"""Positions across the map, padded to whole vectors."""


class Tactic(Code):
    RAMMING = 0
    SECOND_MOVE = 1
    OVERRUNS = 2
    COMBINED_FIRE = 3
    MISSILES = 4


class Result(Code):
    NO_EFFECT = 0
    DISABLED = 1
    DESTROYED = 2


class Column(Code):
    TOO_WEAK = 0
    ONE_TO_TWO = 1
    ONE_TO_ONE = 2
    TWO_TO_ONE = 3
    THREE_TO_ONE = 4
    FOUR_TO_ONE = 5
    FIVE_TO_ONE = 6


class Hurts(Code):
    """Sorts of weapon, as bits, so that a target can say which sorts it is open to."""

    ALL = 1
    SOFT = 2
    POSTS = 4
    SUBMERGED_TOO = 8


class Fires(Code):
    EVERY_TURN = 0
    ONCE = 1
    FROM_STORE = 2


class Stage(Code):
    MOVEMENT = 0
    FIRE = 1
    SECOND_MOVE = 2


class Player(Seat):
    weights: Weights


class Unit(Piece):
    treads: I16
    came_from: I16
    """The hex before its last step."""
    aim: I16
    """The mark that it finds most appealing, or NO_MARK."""
    menace: I16
    """The strength with which it stands in the enemy's survey of threats."""
    along: I16
    """A train counter's position on the line, from 1."""
    speed: I8
    disabled: I8
    """Its side's recovery steps still to come before it recovers from fire or a ram."""
    bogged: Flag
    """Disabled by terrain."""
    stuck: Flag
    hazard: I8
    """What it has yet to roll for."""
    spent: I8
    on_road: Flag
    stopped: Flag
    moved: Flag
    charging: Flag
    """It entered the hex of the present overrun."""
    rams: I8
    fired: Flag
    store: I8
    launched: I8
    """Missiles fired from its racks this turn."""
    guns: Array[I8] = array(MAX_SYSTEMS)
    volley: I32
    """The last attack that it took part in."""
    damage_points: I32
    """What the enemy has scored for its lost parts."""


class Waypoint(Record):
    hex: I16
    left: I8
    on_road: Flag
    untried: I8
    """A bit for each direction still to be searched."""
    direction: I8


class Gun(Record):
    """Like weapons of one unit, or the squads of one counter, that have yet to fire."""

    unit: I16
    hex: I16
    strength: I16
    """Of each, in half points."""
    system: I8
    range: I8
    hurts: I8
    fires: I8
    left: I8
    picked: I8
    """How many the player has in mind for the attack that he is weighing."""


class Volley(Record):
    """The attack being declared. Strengths are in half points."""

    number: I32
    strength: I32
    against_armor: I32
    launcher: I16
    """The Ogre that fired a missile in it, or NOBODY."""


class State(Core):
    units: Array[Unit] = array(UNIT_SLOTS)
    players: Array[Player] = array(SIDES)
    stances: Array[Stance] = array(SIDES)
    outlook: Outlook
    stage: I8
    melee: Flag
    """An overrun is being fought."""
    quiet: I16
    """Phases since anything was attacked."""
    changed: Flag
    """A unit has been hurt since the threats were surveyed."""
    at_risk: I16
    """The unit that last showed that there was no deadlock, or NOBODY."""
    hazards: I16
    arrivals: Array[I16] = array(SIDES)
    """Counters waiting to enter."""
    train_marker: I8
    train_moving: Flag
    train_front: I16
    train_rear: I16
    last_cut: I16
    volley: Volley
    gun_count: I16
    mark_count: I16
    path_length: I8
    searches: I64
    roster_size: Array[I16] = array(SIDES)
    has_disabled: Array[I8] = array(SIDES)
    """At the last roll call."""
    forward: Array[I32] = array(SIDES, MAX_ZONE_LIMITS)
    path: Array[Waypoint] = array(MAX_MOVE + 3)
    at: Array[I16] = array(UNIT_SLOTS + VECTOR)
    """Each unit's hex, or NOWHERE when it is off the map."""
    roster: Array[I16] = array(SIDES, MAX_SIDE_UNITS + 1)
    """The units that were in play when the phase began, and those that have entered since."""
    load: Array[I8] = array(SIDES, HEX_SLOTS + 192)
    """Thirds of a vehicle in each hex. The extra length keeps rows from competing for the same cache lines."""
    present: Array[I8] = array(SIDES, HEX_SLOTS + 192)
    cut: Array[I8] = array(HEX_SLOTS)
    """A bit for each direction in which the hex's roads and railways are cut."""
    wet: Array[I8] = array(HEX_SLOTS)
    line_cut: Array[I8] = array(MAX_STRUCTURES + VECTOR)
    ruined: Array[I8] = array(MAX_STRUCTURES)
    seen: Array[I64] = array(HEX_SLOTS)
    guns: Array[Gun] = array(MAX_GUNS)
    marks: Array[Mark] = array(MAX_MARKS)
    mark_q: Array[I16] = array(MAX_MARKS)
    mark_r: Array[I16] = array(MAX_MARKS)
    mark_pull: Array[I16] = array(MAX_MARKS)
    sighted: Array[I64] = array(MAX_MARKS // VECTOR)
    """A bit for each mark that one of the moving troop may get a shot at."""
    shot_hexes: Array[I16] = array(2 * MAX_MARKS)
    shot_ranges: Array[I16] = array(2 * MAX_MARKS)
    shot_worths: Array[I16] = array(2 * MAX_MARKS)
    prey: Array[I16] = array(MAX_SIDE_UNITS)
    party: Array[I16] = array(MAX_SIDE_UNITS)
    pressure: Array[I16] = array(ACROSS)
    threat: Array[I16] = array(HEX_SLOTS + 96)
    spurned: Array[I8] = array(HEX_SLOTS + 192)
    """1 for each hex that one of the moving troop has found not worth an assault."""
    shots: Array[I16] = array(HEX_SLOTS + 96)
    scores: Array[I16] = array(HEX_SLOTS + 96)


class Own(Code):
    STAGE = OWN_EVENTS
    FIRE = OWN_EVENTS + 1
    SPILLOVER = OWN_EVENTS + 2
    DISABLE = OWN_EVENTS + 3
    RECOVER = OWN_EVENTS + 4
    HAZARD = OWN_EVENTS + 5
    DAMAGE = OWN_EVENTS + 6
    RAM = OWN_EVENTS + 7
    CRUSH = OWN_EVENTS + 8
    OVERRUN = OWN_EVENTS + 9
    ROUND = OWN_EVENTS + 10
    OVERRUN_ENDS = OWN_EVENTS + 11
    FALL_BACK = OWN_EVENTS + 12
    DEMOLISH = OWN_EVENTS + 13
    REINFORCE = OWN_EVENTS + 14
    SPEED = OWN_EVENTS + 15
    DEADLOCK = OWN_EVENTS + 16


class Event(Entry):
    parts: Weights
    roll: I16
    result: I8
    column: I8
    part: I8
    defence: I16
    structure: I16
