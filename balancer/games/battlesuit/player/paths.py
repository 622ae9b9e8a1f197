"""The path to the end of a move, and whether the reaction fire along it is worth running."""

from typing import Any

from balancer.games.battlesuit.player.appraisal import add
from balancer.games.battlesuit.player.fields import GROUND
from balancer.games.battlesuit.player.scoring import WORST_BASE, best_walk, risk_weight, risks_of, worth_of_staying
from balancer.games.battlesuit.state import State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import OPEN_BITS
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES
from balancer.kernel.limits import HEX_SLOTS
from balancer.kernel.state import Happened

PATHS_TRIED = 4
"""If each of these is worse than staying put, he stays."""


@inlined
def _cost_through(state: State, ways: Any, before: int, far: int, by_air: bool) -> int:
    """By the cost of the way, then by exposure, with the point in the low bits."""
    walk = ways[before] >> OPEN_BITS
    cost = ways[before] + 0 if by_air else walk + state.toll[before] + LANES * (walk >= far)
    return (cost * LANES + state.desk.layers[0 + by_air].worst[before]) * HEX_SLOTS + before


@inlined
def _step_before(state: State, tables: Tables, ways: Any, hex: int, by_air: bool) -> int:
    """The neighbour that is cheapest to come through, and of those the least exposed."""
    around, far, least = tables.terrain.around[hex], ways[hex] >> OPEN_BITS, 1 << 40
    for direction in range(DIRECTIONS // 2):
        one = _cost_through(state, ways, around[direction], far, by_air)
        least = min(least, one, _cost_through(state, ways, around[direction + DIRECTIONS // 2], far, by_air))
    return least & HEX_SLOTS - 1


@inlined
def plot_path(state: State, tables: Tables, unit: Unit, bound: int, by_air: bool) -> int:
    """Fills `desk.path` with the least exposed of the shortest ways, last point first. Returns its length."""
    desk, hex = state.desk, bound + 0
    ways = tables.lore.distances[unit.hex] if by_air else tables.terrain.walk[unit.hex]
    length, spare_bits = 0, OPEN_BITS * (not by_air)
    desk.path[0] = hex
    while ways[hex] >> spare_bits > 1:
        hex = _step_before(state, tables, ways, hex, True) if by_air else _step_before(state, tables, ways, hex, False)
        length += 1
        desk.path[length] = hex
    return length + (bound != unit.hex)


@compiled
def _explain_gauntlet(state: State, tables: Tables, index: int, bound: int, cost: int) -> None:
    """Takes it off the option that `best_walk` has just logged."""
    for position in range(min(state.logged, len(tables.log)) - 1, -1, -1):
        event = tables.log[position]
        if event.what == Happened.OPTION and event.unit == index and event.hex == bound:
            event.amount, event.parts.gauntlet = event.amount - cost, -cost
            return


@inlined
def _gauntlet(state: State, tables: Tables, index: int, bound: int) -> int:
    """What the best reaction shot at him on the way there costs."""
    unit, desk, strongest = state.units[index], state.desk, 0
    for position in range(1, plot_path(state, tables, unit, bound, False)):
        strongest = max(strongest, desk.strongest[desk.path[position]] + state.shelter[desk.path[position]])
    harm = tables.lore.harms[risks_of(state, unit) + tables.numbers.reaction + strongest] * (strongest > 0)
    cost = harm * risk_weight(state, unit, GROUND) * state.players[state.side].weights.gauntlet >> 4
    if state.explaining:
        _explain_gauntlet(state, tables, index, bound, cost)
    return cost


@compiled
def _next_best_walk(state: State, tables: Tables, index: int, still: int, tried: int) -> tuple[int, int]:
    """Bars the point just tried, and keeps it and its worth in `desk.scratch`."""
    base, explaining = state.desk.layers[GROUND].base, state.explaining
    add(state.desk.scratch, tried, True)
    add(state.desk.scratch, base[tried], True)
    base[tried], state.explaining = WORST_BASE, False
    score, bound, _ = best_walk(state, tables, index, still)
    state.explaining = explaining
    return score, bound


@inlined
def _better(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return other if other[0] > one[0] else one


@compiled
def safest_walk(state: State, tables: Tables, index: int, still: int, score: int, bound: int) -> tuple[int, int]:
    """The best score and point when the path counts too, given those when it does not."""
    unit, barred = state.units[index], state.desk.scratch
    cost = _gauntlet(state, tables, index, bound)
    if cost == 0:
        return score, bound
    best = _better((worth_of_staying(state, tables, unit, still), unit.hex + 0), (score - cost, bound))
    barred.count = 0
    for _ in range(PATHS_TRIED - 1):
        score, bound = _next_best_walk(state, tables, index, still, bound)
        if score <= best[0]:
            break
        best = _better(best, (score - _gauntlet(state, tables, index, bound), bound))
    for position in range(barred.count - 2, -1, -2):
        state.desk.layers[GROUND].base[barred.units[position]] = barred.units[position + 1]
    return best
