"""The records of the players' working, which is part of a game's state."""

from balancer.games.battlesuit.schema import MAX_BUNKERS, MAX_MOVE
from balancer.kernel.limits import HEX_SLOTS, MAX_GROUPS, MAX_SIDE_UNITS, SIDES
from balancer.kernel.records import I16, I32, Array, Flag, Record, array

ROW = HEX_SLOTS + 192
"""A row of the state with an entry for each point. The odd length keeps rows out of each other's cache sets."""
MARGIN = 96
"""Where the map starts in a row that is read at its points' neighbours. No step changes a point's number by more."""
ROUTE_ROOM = 3 * HEX_SLOTS
RANKS = 4
LIST = MAX_SIDE_UNITS + 32


class Roll(Record):
    """A list of units."""

    count: I32
    units: Array[I16] = array(LIST)


class Targets(Record):
    """Units that may be fired on, parted by `unusual` so that the loop over most of them is short."""

    usual: Roll
    unusual: Roll


class Foe(Record):
    """An enemy, as the fields see him."""

    row: I32
    """Where his point's row starts in `terrain.every_lie`."""
    strengths: I16
    """His lure and his menace, packed as in `lore.exchanges`."""
    lofty: I16


class Goal(Record):
    """A bunker or objective that the side to move wants."""

    hex: I16
    handicap: I16
    claims: I16


class Layer(Record):
    """Fields for ending a move on the ground, or in the air."""

    base: Array[I16] = array(ROW)
    """The part of the score that is the same for every unit."""
    worst: Array[I16] = array(ROW)
    """The best enemy shot, before ECM."""


class Errand(Record):
    """What one unit wants of its move."""

    goal: I16
    """A row of `lore.distances`."""
    pull: I16
    standoff: I16
    arrival: I16
    fee: I16
    """1 if arriving is of use only with the movement points to pay for the point again."""


class Temper(Record):
    """The weights of the side to move as its mood leaves them, and what else each of its units needs to know."""

    shot: I32
    spotting: I32
    halting: Array[I32] = array(2)
    """For a man who fights, and for one with an errand."""
    rest: I32
    crossing: I32
    cover: I32
    flight: I32
    risks: Array[I32] = array(2)
    """[layer]"""
    cares: Array[I32] = array(RANKS)
    keenness: Array[I32] = array(RANKS)
    """These two in 16ths, by `rank_of` a unit."""
    own_column: I32
    """Where the side's units start in `lore.harms`."""
    enemy_column: I32
    """Where a shot of strength 0 at the usual enemy is."""
    commander: I32
    jumps: Flag


class Route(Record):
    """A side's plan for getting to its goal."""

    turns: I32
    """How far ahead it looks, or 0 if there is none."""
    goals: I32
    """How many there were when it was planned."""
    followed: Flag
    row: I32
    """Where this turn's row of the costs starts."""
    costs: Array[I16] = array(ROUTE_ROOM)
    """A row of the map's width for each turn: the least that the rest of the way costs from each point."""


class Desk(Record):
    """The players' working. It is made afresh each turn from what both can see."""

    foes: Roll
    watchers: Roll
    """The enemies that still have their reaction fire."""
    troubled: Roll
    airborne: Roll
    spares: Roll
    movers: Roll
    targets: Targets
    """The foes, or at the end of the turn the units exposed to them."""
    scratch: Roll
    queues: Array[Roll] = array(3)
    """The unarmed, the men, and the heavy weapons: the order in which they act."""
    sources: Array[Foe] = array(LIST)
    goals: Array[Goal] = array(MAX_BUNKERS)
    goal_count: I32
    entered: Array[I16] = array(MAX_GROUPS)
    errand: Errand
    temper: Temper
    path: Array[I16] = array(MAX_MOVE + 12)
    firepower: Array[I32] = array(SIDES)
    keenest: I32
    readiest: I32
    """As `keenest`, but less what heavy weapons hold back for one of the side to move."""
    least_reaction: I32
    """The least strength at which any watcher would fire."""
    softest: I32
    """No foe has a better `defence` for the attacker than this."""
    waiting: I32
    men: I32
    shooters: I32
    """Those of the side to move that have yet to fire."""
    lead: I32
    """The strongest weapon among them at the start of the turn."""
    marks: I32
    hits: I32
    """Attacks that have had an effect this turn."""
    first_hex: I32
    last_hex: I32
    middle: I32
    quarry: I32
    ecm: I32
    quiet: I32
    """The phases since either side last lost firepower."""
    last_firepower: I32
    caution: I32
    """In 16ths."""
    pull: I32
    rein: I32
    """Men without a heavy weapon stop closing at this distance, so as not to arrive alone."""
    standoff: I32
    due: I32
    """The turn by which the side means to reach its goal."""
    stalking: Flag
    withdrawing: Flag
    wrecking: Flag
    dread: I32
    """What targeting is expected to add to every enemy shot at a point that any enemy sees."""
    foresight: I32
    """What it is expected to add to his own, in the field of aim."""
    sky_danger: I32
    """The field of danger, for a man whom every enemy sees."""
    sky_menace: I32
    sky_lure: I32
    sky_target: I32
    noise: I32
    layers: Array[Layer] = array(2)
    danger: Array[I16] = array(ROW)
    crowding: Array[I16] = array(ROW)
    """What each other unit on the point costs."""
    strongest: Array[I16] = array(ROW)
    aim: Array[I16] = array(ROW)
    sighted: Array[I16] = array(ROW)
    halts: Array[I16] = array(ROW)
    onward: Array[I16] = array(ROW)
    entering: Array[I16] = array(2, ROW)
    """In planning a route: the cost of halting at a point, of going on from it, and of stepping into it."""
    posts: Array[I16] = array(SIDES, ROW)
    """How well each side likes each point, for setting up or entering."""
