"""A heavy weapon that would stay put may instead step out, fire at what it then sees, and step back."""

from balancer.games.battlesuit.player.appraisal import NEVER
from balancer.games.battlesuit.player.scoring import risks_of, shots_of
from balancer.games.battlesuit.rules.movement import points_left
from balancer.games.battlesuit.state import State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note_option

EIGHTHS = 8


@inlined
def _peek_parts(state: State, tables: Tables, unit: Unit, hex: int) -> tuple[int, int]:
    """What one untargeted shot from there gains over two from where he stands, and what the reaction to it loses."""
    desk, harms = state.desk, tables.lore.harms
    shots = shots_of(state, unit) - desk.foresight
    gain = harms[shots + desk.aim[hex]] - 2 * harms[shots + desk.aim[unit.hex]]
    reply = harms[risks_of(state, unit) + tables.numbers.reaction + desk.strongest[hex] + state.shelter[hex]]
    return gain * state.players[unit.side].weights.peek, -EIGHTHS * reply * (desk.keenest > NEVER)


@compiled
def _explain_peek(state: State, tables: Tables, index: int, hex: int) -> None:
    gain, reply = _peek_parts(state, tables, state.units[index], hex)
    parts = note_option(state, tables, index, hex, NOBODY, gain + reply)
    parts.peek, parts.crossing = gain, reply


@compiled
def best_peek(state: State, tables: Tables, index: int) -> int:
    """The point next to him to fire from, or his own if none is worth it. He keeps the movement to come back."""
    unit, desk = state.units[index], state.desk
    best, best_score, spare = unit.hex + 0, 0, points_left(unit) - 2 - state.toll[unit.hex]
    for direction in range(DIRECTIONS):
        hex = tables.terrain.around[unit.hex, direction]
        if (desk.aim[hex] > desk.aim[unit.hex]) & (desk.sighted[hex] > 0) & (state.toll[hex] <= spare):
            gain, reply = _peek_parts(state, tables, unit, hex)
            if gain + reply > best_score:
                best, best_score = hex, gain + reply
    if state.explaining and best_score:
        _explain_peek(state, tables, index, best)
    return best
