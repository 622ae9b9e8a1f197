"""The records of what a player makes of the game: his targets, his stance, and the outlook of the unit that moves."""

from balancer.games.ogre.schema import MAX_SYSTEMS
from balancer.kernel.records import I8, I16, I32, Array, Code, Flag, Record, array

NO_OWNER = 0
VECTOR = 32
"""As `lanes.LANES`, which would bring in numba."""


class Aim(Code):
    UNIT = 0
    STRUCTURE = 1
    SITE = 2


class Siege(Code):
    """How a side stands toward an enemy whose strength is in artillery."""

    NONE = 0
    GATHERING = 1
    STORMING = 2


class Mark(Record):
    """Something that a player may go for or fire at, with what he thinks it is worth."""

    hex: I16
    ahead: I16
    """Where an Ogre or a fugitive is expected to go, or NOWHERE until somebody asks."""
    index: I16
    aim: I8
    parts: I8
    open_to: I8
    hopeless: I8
    """A bit for each part that the guns left cannot hurt."""
    hurt: I16
    """The worth of a D."""
    tread: I16
    """The worth of a half point of fire on its treads, in sixths."""
    rate: I16
    """For an Ogre, the same for the best part."""
    is_race: Flag
    """It is the train's line, or an enemy who is making for an exit and must be stopped."""
    on_the_spot: Flag
    """A unit in its hex takes or destroys it for certain."""
    defence: Array[I16] = array(MAX_SYSTEMS)
    kill: Array[I16] = array(MAX_SYSTEMS)
    """The worth of an X."""


class Stance(Record):
    """A player's view of the game as a whole."""

    axis: I16
    """The position across the map on which he centres his forces."""
    ward: I16
    """The row of the routes that leads to what he guards, or NOWHERE."""
    centre: I16
    """The middle of his units."""
    caution: I16
    """In 256ths. It wanes when nothing happens, and as time runs out."""
    elusive: I16
    """The percentage of his strength that can fire and retire."""
    gap: I16
    """How far from their target all of those can end."""
    fighters: I16
    """His armed counters."""
    nearest: I16
    """The least distance from his centre to the enemy since he last attacked."""
    idle: I16
    """His turns since he attacked, or that distance fell."""
    siege: I8
    has_attacked: Flag
    """In his last turn."""
    committed: Flag
    has_quarry: Flag
    """Something whose loss decides the game is still to be destroyed."""
    withdrawing: Flag
    peak: I32
    """The most attack strength that he has had."""


class Outlook(Record):
    """What the unit that is moving is after, and the weights that the features have for it."""

    owner: I16
    """The kind and size of the counters in the troop for which the fields down to `risks` hold, or NO_OWNER."""
    end: I16
    """Where in the roster that troop ends."""
    side: I8
    terrain_class: I8
    route_class: I8
    leaving: Flag
    shoots: Flag
    guards: Flag
    room: I16
    """The most that may be in a hex already."""
    plain_closing: I16
    race_closing: I16
    centre_strip: I32
    cohesion: I16
    fragility: I16
    cover: I16
    ward: I16
    anchor: I16
    slack: I16
    full_tether: I16
    """The weight of each hex by which the `ward` row of the routes is further from the anchor than the slack."""
    inertia: I16
    """The least whim for staying put, so that chance alone moves no sensible player."""
    stacking: I16
    hazard: I16
    risks: Array[I16] = array(VECTOR)
    """[odds in eighths] What the enemy's reply takes off the score."""

    position: I16
    """In the roster."""
    hex: I16
    points: I16
    goal: I16
    """A row of the routes."""
    target: I16
    target_strip: I32
    sights: I16
    """Within this range of the target, the distance to the goal is taken straight, as fire goes."""
    standoff: I16
    closing: I16
    tether: I16
    noise: I16
    """An odd number, which scrambles a fixed row of noise."""
    whim: I16
