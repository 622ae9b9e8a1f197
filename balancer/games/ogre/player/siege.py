"""Against a force of artillery, a side gathers just out of its reach, and then all of it goes in at once."""

from balancer.games.ogre.layout import Kind, Tables
from balancer.games.ogre.rules.board import distance, is_disabled
from balancer.games.ogre.state import State
from balancer.games.ogre.views import Siege
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import SIDES

ARTILLERY_RANGE = 5


@inlined
def is_artillery(kind: Kind) -> bool:
    return (kind.range > ARTILLERY_RANGE) & (not kind.is_ogre)


@inlined
def is_outranged(kind: Kind) -> bool:
    return kind.armed & (kind.range <= ARTILLERY_RANGE) & (not kind.is_ogre)


@inlined
def has_fought_lately(state: State) -> bool:
    """Whether anything has been attacked since the side's last turn began."""
    return (state.quiet <= SIDES) & (state.turn > 1)


@compiled
def _nearest_battery(state: State, tables: Tables) -> tuple[int, int]:
    """The hex of the enemy's gun that comes nearest to reaching the side's centre, and its reach."""
    enemy, centre = enemy_of(state.side), state.stances[state.side].centre
    battery, reach, least = centre, 0, FAR
    for position in range(state.roster_size[enemy]):
        unit = state.units[state.roster[enemy, position]]
        kind = tables.kinds[unit.kind]
        margin = distance(tables, centre, unit.hex) - kind.range - unit.speed
        if is_artillery(kind) & (margin < least):
            battery, reach, least = unit.hex, kind.range + unit.speed, margin
    return battery, reach


@compiled
def siege_of(state: State, tables: Tables) -> int:
    """The storm begins once all the armor is within a move of the guns' reach, or the side gets no nearer.

    It goes on for as long as there is fighting.
    """
    side, stance, (battery, reach) = state.side, state.stances[state.side], _nearest_battery(state, tables)
    armor, poised = 0, 0
    for position in range(state.roster_size[side]):
        unit = state.units[state.roster[side, position]]
        kind = tables.kinds[unit.kind]
        counts = is_outranged(kind) & (not (kind.is_infantry | is_disabled(unit) | unit.stuck))
        armor += counts
        poised += counts & (distance(tables, battery, unit.hex) <= reach + unit.speed)
    if armor == 0:
        return Siege.NONE
    goes_on = stance.siege == Siege.STORMING and has_fought_lately(state)
    return Siege.STORMING if poised == armor or stance.idle > 0 or goes_on else Siege.GATHERING
