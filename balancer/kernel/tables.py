"""The part of a scenario's tables that every game has. Tables are built once and never change in play."""

import numpy as np

from balancer.kernel.records import I8, I16, I32, I64, Array, Bundle, Code, Flag, Record


class Grid(Bundle):
    """The map's geometry. Hexes are numbered row by row, so those near each other are near in a row of a table too."""

    count: int
    width: int
    """`count` padded to whole vectors: the length of a table's row of hexes."""
    q: np.ndarray
    r: np.ndarray
    """Axial coordinates, shifted to start at 1."""
    at: np.ndarray
    """[q, r] -> hex or NOWHERE, with a margin of one all round."""
    neighbours: np.ndarray
    """[hex, direction] -> hex or NOWHERE."""
    distance: np.ndarray
    """[hex, width] of int8; FAR in the padding."""


class Order(Record):
    """A line of a force list, or with no `count` something that the group may buy."""

    kind: I8
    count: I16
    hex: I16
    """Where they are pinned, or NOWHERE."""
    cost: I32
    per_counter: I8


class Formation(Record):
    """A group of units that sets up or arrives together."""

    side: I8
    zone: I16
    enters: Flag
    """It comes onto the map through its zone, rather than starting in it."""
    may_wait: Flag
    arrives: I16
    budget: I32
    first_order: I16
    first_offer: I16
    end_offer: I16


class Objective(Record):
    zone: I16
    """Where it may be placed."""
    holder: I8


class Term(Record):
    """Adds to a counter when a unit of the right group enters a ledger, in the right place and turn."""

    groups: I64
    counter: I16
    zone: I16
    from_turn: I16
    to_turn: I16


class Operation(Code):
    TEST = 0
    ALL = 1
    ANY = 2
    NOT = 3


class Counter(Code):
    """The counters that every scenario has. Those of its own conditions follow."""

    POINTS = 0
    """Plus the side."""
    TURN = 2
    ZERO = 3


UNBOUNDED = 1 << 62


class Step(Record):
    """A step of a condition in postfix order. A TEST is `low <= scale * counter - other_scale * other <= high`."""

    low: I64
    high: I64
    scale: I32
    other_scale: I32
    counter: I16
    other: I16
    operation: I8
    can_rise: Flag
    can_fall: Flag


class Clause(Record):
    first_step: I16
    end_step: I16
    winner: I8


class Victory(Bundle):
    terms: Array[Term]
    term_starts: np.ndarray
    """The terms of a side and ledger run from [side * LEDGERS + ledger] to the next entry."""
    amounts: np.ndarray
    """[term, kind]"""
    site_amounts: np.ndarray
    """[site, side or NEITHER, counter]"""
    counter_count: int
    steps: Array[Step]
    levels: Array[Clause]
    ending: Array[Clause]
    """The game stops when any of these holds."""


ANYWHERE = 0
"""The zone of every hex."""


class Common(Bundle):
    """A game's `Tables` adds its own."""

    grid: Grid
    zones: np.ndarray
    """[zone, width] of int8: 1 inside."""
    zone_hexes: np.ndarray
    zone_starts: np.ndarray
    """A zone's hexes are zone_hexes[zone_starts[zone] : zone_starts[zone + 1]]."""
    exit_zones: np.ndarray
    """[side] -> the zone from which it may leave the map."""
    kind_count: int
    groups: Array[Formation]
    orders: Array[Order]
    objectives: Array[Objective]
    victory: Victory
    first: int
    """The side that moves first, or NEITHER if a die decides."""
    last_turn: int
    last_turn_is_cap: bool
    tally_sides: np.ndarray
    tally_kinds: np.ndarray
    """With `tally_sides`, the units that results count."""
    log: np.ndarray
    """Empty, unless the game is to be logged."""
    explain: bool
