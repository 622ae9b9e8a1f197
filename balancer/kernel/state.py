"""The part of a game's state, players and log that every game has. Each game subclasses these records."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from balancer.kernel.limits import MAX_COUNTERS, MAX_KINDS, MAX_SITES, SIDES
from balancer.kernel.records import I8, I16, I32, I64, U64, Array, Code, Flag, Record, array

NEITHER = SIDES
"""Stands for no side: the winner of a draw, the holder of an objective that nobody holds."""
UNFINISHED = SIDES + 1
"""The winner of a game that hit the safety cap undecided."""
ALWAYS = 256
"""Chances are kept in 256ths."""
CERTAIN = 1 << 16
"""The chances of plans are kept more finely."""


class Fate(Code):
    WAITING = 0
    """Not yet set up or entered."""
    IN_PLAY = 1
    DESTROYED = 2
    EXITED = 3
    MERGED = 4
    """An empty counter, whose members joined others."""


class Ledger(Code):
    """The ways in which units are counted. Those fielded are those remaining, destroyed and exited."""

    FIELDED = 0
    REMAINING = 1
    DESTROYED = 2
    EXITED = 3


LEDGERS = len(Ledger)


class Happened(Code):
    """The events that every game logs. A game numbers its own from OWN_EVENTS."""

    PHASE = 0
    MUSTER = 1
    PLACE = 2
    MOVE = 3
    ATTACK = 4
    CHANGE = 5
    DESTROY = 6
    EXIT = 7
    TRANSFER = 8
    SITE = 9
    OPTION = 10
    POINTS = 11


OWN_EVENTS = 16


@dataclass(frozen=True)
class Feature:
    """One weight of a player: what it weighs, the range that training may search, and where it starts."""

    about: str
    default: int
    low: int
    high: int
    novice: int | None = None
    """The weight that a novice gives it instead."""


def feature(about: str, default: int, low: int, high: int, *, novice: int | None = None) -> Any:
    """Declare a field of a game's `Weights` record."""
    return Feature(about, default, low, high, novice)


class Stream(Record):
    position: U64


class Piece(Record):
    """A counter. Only the functions of `kernel.forces` change these fields, except `hex`."""

    hex: I16
    """Where it is or last was; while it waits, the hex that it is pinned to, or NOWHERE."""
    side: I8
    kind: I8
    built: I8
    """Its kind before any damage."""
    group: I8
    fate: I8
    members: I8
    """How many units of its kind it stands for."""


class Seat(Record):
    """How one side plays. A game's `Player` adds `weights`."""

    random: Flag
    """Chooses among the legal options by chance alone."""
    blunders: I16
    """The chance in 256 of a human mistake, at each occasion for one."""
    forbidden: I32
    """A bit for each of the game's tactics that this side may not use."""
    playouts: I16
    """A master's playouts for each plan; 0 for everyone else."""
    plans: I16
    first_plan: I32
    """Where a master's plans start in the array of players."""
    plan: I32
    """The one that he is following."""
    odds: I32
    """The chance, out of CERTAIN, that he begins a game with this plan or one before it."""
    shares: Array[I16] = array(MAX_KINDS)
    """How much of a budget goes to each kind of unit, relative to the others."""

    if TYPE_CHECKING:
        weights: Any


class Site(Record):
    hex: I16
    holder: I8
    occupiers: I8
    """A bit for each side that stands in it."""


class Core(Record):
    """A game's `State` adds `units` (UNIT_SLOTS of its own `Piece`) and `players` (SIDES of its own `Seat`)."""

    dice: Stream
    setting_up: Array[Stream] = array(SIDES)
    choices: Array[Stream] = array(SIDES)
    turn: I16
    """Counts from 1. It is 0 during set-up."""
    side: I8
    """The side whose phase it is."""
    first: I8
    over: Flag
    """Set by a game whose own rules end it; the victory levels are then read."""
    capped: Flag
    logging: Flag
    explaining: Flag
    """The log is to hold the options that players weighed."""
    logged: I32
    decisions: I32
    """One for each move chosen among two or more scored options, and one for each attack that could hurt."""
    mustered: Array[I16] = array(SIDES)
    counters: Array[I64] = array(MAX_COUNTERS)
    sites: Array[Site] = array(MAX_SITES)
    tally: Array[I16] = array(MAX_KINDS, SIDES, LEDGERS)
    """By the kind that each unit was built as."""
    spent: Array[I32] = array(MAX_KINDS)
    """Working space for a purchase."""

    if TYPE_CHECKING:
        units: Any
        players: Any


class Entry(Record):
    """A line of the log. A game's `Event` adds its own fields, and `parts` (its `Weights`) for OPTION."""

    what: I8
    side: I8
    turn: I16
    unit: I16
    target: I16
    hex: I16
    kind: I16
    amount: I32


class Row(Record):
    """The outcome of one game."""

    decisions: I32
    points: Array[I32] = array(SIDES)
    turns: I16
    level: I8
    winner: I8
