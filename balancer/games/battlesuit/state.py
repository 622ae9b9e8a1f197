"""The records of a game of Battlesuit, and its vocabulary."""

from balancer.games.battlesuit.desk import ROW, Desk, Route
from balancer.games.battlesuit.schema import MAX_BUNKERS, MAX_HARD_COVER
from balancer.games.battlesuit.weights import Weights
from balancer.kernel.limits import SIDES, UNIT_SLOTS
from balancer.kernel.records import I8, I16, I32, Array, Code, Flag, Record, array
from balancer.kernel.state import OWN_EVENTS, Core, Entry, Piece, Seat

__all__ = ["Event", "Player", "State", "Tactic", "Unit", "Weights"]

JUMP_HIGH = 9
"""Other jumps are 1 to 8, and 0 is the ground."""
SKY = 100
"""The true level of a unit at JUMP HIGH."""


class Role(Code):
    SUIT = 0
    UNARMORED = 1
    DRONE = 2
    WEAPON = 3
    BUNKER = 4


class Cover(Code):
    CLEAR = 0
    WOODS = 1
    HARD_COVER = 2
    BUNKER = 3


class Mind(Code):
    STEADY = 0
    SHOCKED = 1
    PANICKED = 2


class Effect(Code):
    """The parts of a combat result. DAMAGE masks the number, 0 to 3."""

    DAMAGE = 3
    SHOCK = 4
    KILL = 8


class Nerve(Code):
    """The results of the two morale tables."""

    PANIC = 0
    STUNNED = 1
    SHAKEN = 2
    RECOVERY = 3
    PARANOIA = 4
    BERSERK = 5
    FRIGHT = 6
    SELF_DESTRUCT = 7
    SHOCK = 8


class Moment(Code):
    """When a shot is fired. All but the first are reaction fire."""

    OWN_TURN = 0
    OPENING = 1
    INTERRUPT = 2
    CLOSING = 3


class Tactic(Code):
    JUMPING = 0
    REACTION_FIRE = 1
    TARGETING = 2
    DOUBLE_FIRE = 3
    INDIRECT_FIRE = 4


class Purpose(Code):
    FIGHT = 0
    STALK = 1
    EXIT = 2
    WRECK = 3
    HOLD = 4
    FETCH = 5


class Player(Seat):
    weights: Weights


class Doing(Record):
    """What a unit has done in its side's present or last turn."""

    spent: I8
    shots: I8
    moved: Flag
    jumped: Flag
    landed: Flag
    hit: Flag
    """Shocked or damaged this turn, or stunned: 4.07 and 4.08 apply."""
    halted: Flag
    """It may enter no further point."""
    burdened: Flag
    shaken: Flag
    wrecked: Flag
    done: Flag
    reacted: Flag
    """In the enemy's turn that follows."""
    fired_with: I16
    """The heavy weapon of its shot, or NOBODY."""
    targeting: I16


class Unit(Piece):
    doing: Doing
    partner: I16
    """The heavy weapon that a man carries, or the man who carries a weapon; or NOBODY."""
    targeted: I16
    """By how many."""
    jump: I8
    on_top: Flag
    mind: I8
    known: Flag
    """A bunker that the enemy has been inside."""
    # What follows from its kind, its load and its place
    role: I8
    attack: I8
    heavy: I8
    """The strength of a heavy weapon that he carries and is fit to fire, or 0."""
    ecm: I8
    move: I8
    level: I8
    """The true level of its feet."""
    eye: I8
    lift: I8
    """How far its eye is from that of a man standing on the ground, up or down."""
    hidden: Flag
    """B5: well within cover."""
    shelter: I8
    """The modifier of the cover that it is in."""
    unusual: Flag
    """The table of sight between men standing on printed ground does not hold for it."""
    # Players' notes
    worth: I16
    column: I32
    """Where in `lore.harms` a shot at it of strength 0, before its defence, is found."""
    defence: I8
    reacting: I8
    keenness: I8
    """Its strength in reaction fire, and that less the least at which it would fire."""
    purpose: I8
    flying: Flag
    precious: Flag
    bound: I16
    fetching: I16


class Command(Record):
    commander: I16
    leaderless: I16
    """How many of its turns the side has begun since he was lost."""


class State(Core):
    units: Array[Unit] = array(UNIT_SLOTS)
    players: Array[Player] = array(SIDES)
    commands: Array[Command] = array(SIDES)
    # The ground, with this game's counters on it
    cover: Array[I8] = array(ROW)
    shelter: Array[I8] = array(ROW)
    toll: Array[I8] = array(ROW)
    """What entering costs beyond 1."""
    top: Array[I8] = array(ROW)
    deep: Array[I8] = array(ROW)
    """B5: cover with cover on all six sides."""
    unusual: Array[I8] = array(ROW)
    crowd: Array[I16] = array(ROW)
    """Men, drones and dropped weapons."""
    screen_count: I32
    screens: Array[I16] = array(SIDES * MAX_HARD_COVER)
    """The hard-cover counters that stand higher than the printed ground."""
    screen_q: Array[I16] = array(SIDES * MAX_HARD_COVER)
    screen_r: Array[I16] = array(SIDES * MAX_HARD_COVER)
    bunker_count: I32
    bunkers: Array[I16] = array(MAX_BUNKERS)
    """In the order of their points, which says nothing of what they are."""
    struck_count: I32
    struck: Array[I16] = array(UNIT_SLOTS)
    """The target of the last attack, then those under its spillover."""
    desk: Desk
    routes: Array[Route] = array(SIDES)


class Own(Code):
    COVER = OWN_EVENTS
    TARGET = OWN_EVENTS + 1
    SHOCK = OWN_EVENTS + 2
    MORALE = OWN_EVENTS + 3
    BERSERK = OWN_EVENTS + 4
    TAKE = OWN_EVENTS + 5
    DROP = OWN_EVENTS + 6
    WEAPON_ROLL = OWN_EVENTS + 7
    BREACH_ROLL = OWN_EVENTS + 8
    WRECK = OWN_EVENTS + 9
    COMMAND = OWN_EVENTS + 10


MODIFIERS = ("targeted", "height", "ecm", "reaction", "cover", "shaken", "no-sight", "spillover", "range", "detection")
MODIFIER_COUNT = len(MODIFIERS)


class Event(Entry):
    parts: Weights
    modifiers: Array[I8] = array(MODIFIER_COUNT)
    jump: I8
    on_top: Flag
    roll: I8
    result: I8
    moment: I8
    seen: Flag
    heavy: Flag
    spillover: Flag
