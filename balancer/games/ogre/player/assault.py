"""Weighs entering an enemy's hex against the best ordinary move, and does it."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.marks import own_worth, review_near, tread_worth, worth_of
from balancer.games.ogre.player.overrunning import defenders_of, fight, no_band, overrun_gain, with_unit
from balancer.games.ogre.player.scoring import ILLEGAL, best_score_near, span_of
from balancer.games.ogre.player.shots import MOST_PART
from balancer.games.ogre.rules.board import bulk_of, distance, first_in_hex, lift, put, speed_at
from balancer.games.ogre.rules.movement import Manner, find_path, points_left, points_needed, walk
from balancer.games.ogre.rules.ramming import (
    collide,
    has_antipersonnel,
    is_sitting_target,
    may_ram,
    ram_cost,
    victim_in,
)
from balancer.games.ogre.state import Stage, State, Tactic, Unit
from balancer.games.ogre.views import NO_OWNER
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, chance
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.lanes import load, lowest_bit
from balancer.kernel.limits import NOWHERE
from balancer.kernel.log import note_option
from balancer.kernel.state import ALWAYS, Fate

ASSAULT_SHIFT = 3
SPEED_STEP_TREADS = 4
"""A ram that costs or takes a point of speed counts as this many treads more."""
NOT_WORTH_IT = -MOST_PART
TWICE_A_DIE = 7


@compiled
def _slowing(tables: Tables, ogre: Unit, treads: int) -> int:
    """Treads, counted higher if their loss would slow the Ogre."""
    kind = tables.kinds[ogre.kind]
    treads = min(treads, ogre.treads)
    return treads + SPEED_STEP_TREADS * (speed_at(ogre.treads - treads, kind.treads, kind.move) < ogre.speed)


@compiled
def _ram_gain(state: State, tables: Tables, unit: Unit, victim: Unit) -> int:
    kind, struck, weights = tables.kinds[unit.kind], tables.kinds[victim.kind], state.players[unit.side].weights
    if struck.is_ogre:
        treads = kind.ram_dice * TWICE_A_DIE // 2 if kind.is_ogre else kind.ramming_treads
        gain = _slowing(tables, victim, treads) * tread_worth(state, tables, unit.side, victim)
    else:
        gain = worth_of(tables, weights, unit.side, victim)
    if struck.is_infantry:
        return gain * has_antipersonnel(tables, unit)
    if not kind.is_ogre:
        return gain - own_worth(tables, weights, unit) - kind.firepower * weights.treads
    if not (struck.is_ogre or is_sitting_target(tables, victim)):
        gain = gain * (100 + weights.disable) // 200
    lost = ram_cost(kind, struck)
    if lost >= unit.treads and not tables.interests[unit.side, victim.kind].decisive:
        return NOT_WORTH_IT if state.stances[unit.side].caution else 0
    return gain - (_slowing(tables, unit, lost) * weights.tread_price * state.stances[unit.side].caution >> 8)


@compiled
def _call_party(state: State, tables: Tables, index: int, hex: int) -> int:
    """List in `state.party` the counters of a lifted unit's kind that have yet to move and might overrun with it."""
    leader = state.units[index]
    size, load = 0, state.load[leader.side, hex] + bulk_of(tables, leader)
    is_random, kind = state.players[leader.side].random, tables.kinds[leader.kind]
    stride = max(kind.move, kind.second_move) + tables.road_bonus
    joins = kind.is_infantry or (is_random and state.stage == Stage.MOVEMENT)
    for position in range(
        state.outlook.position + 1, state.roster_size[leader.side] * (tables.rules.joint_overruns & joins)
    ):
        other = state.roster[leader.side, position]
        unit = state.units[other]
        is_near = distance(tables, hex, unit.hex) <= stride
        if is_near & (unit.kind == leader.kind) & (not unit.moved) & (unit.fate == Fate.IN_PLAY):
            points = max(points_left(state, tables, unit), 0)
            can_come = unit.hex != hex and points_needed(tables, unit, hex) <= points
            if can_come and load + bulk_of(tables, unit) <= tables.rules.room:
                state.party[size] = other
                size, load = size + 1, load + bulk_of(tables, unit)
    return size


@compiled
def _overrun_gain(state: State, tables: Tables, index: int, hex: int) -> tuple[int, bool]:
    """The gain, and whether it needs others to join in."""
    attackers, defenders = (
        with_unit(state, tables, no_band(), state.units[index], hex),
        defenders_of(state, tables, hex),
    )
    alone, through = overrun_gain(tables, attackers, defenders)
    alone = alone if through or alone > 0 else NOT_WORTH_IT
    size = _call_party(state, tables, index, hex) if 2 * through < ALWAYS else 0
    for position in range(size):
        attackers = with_unit(state, tables, attackers, state.units[state.party[position]], hex)
    if size:
        together, _ = overrun_gain(tables, attackers, defenders)
        if together > max(alone, 0):
            return together, True
    return alone, False


@compiled
def _may_assault(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    if tables.rules.overruns:
        return hex != unit.hex and tables.kinds[unit.kind].armed and may_use(state, unit.side, Tactic.OVERRUNS)
    victim = state.units[victim_in(state, tables, enemy_of(unit.side), hex)]
    allowed = tables.kinds[victim.kind].is_infantry or may_use(state, unit.side, Tactic.RAMMING)
    return allowed and may_ram(state, tables, unit, victim) and (hex != unit.hex or tables.kinds[unit.kind].is_ogre)


@compiled
def _gain_of(state: State, tables: Tables, index: int, hex: int) -> tuple[int, bool]:
    """As a part of a score. An overrun that clears the hex uses up the shot that it offered."""
    unit = state.units[index]
    weight = state.players[unit.side].weights.assault
    if tables.rules.overruns:
        gain, together = _overrun_gain(state, tables, index, hex)
        forgone = state.shots[hex] if gain > 0 and not tables.kinds[unit.kind].is_ogre else 0
    else:
        victim = state.units[victim_in(state, tables, enemy_of(unit.side), hex)]
        weight += state.players[unit.side].weights.crush * tables.kinds[victim.kind].is_infantry
        gain, together, forgone = _ram_gain(state, tables, unit, victim), False, 0
        gain = gain if gain > 0 or tables.kinds[unit.kind].is_ogre else NOT_WORTH_IT
    return (NOT_WORTH_IT if gain == NOT_WORTH_IT else (gain * weight >> ASSAULT_SHIFT) - forgone), together


@compiled
def _points_after(state: State, tables: Tables, unit: Unit, hex: int) -> int:
    """What a unit may have left once it has entered a hex, or paid to stay in it."""
    spent = max(distance(tables, hex, unit.hex), points_needed(tables, unit, hex), 1)
    return max(state.outlook.points - spent, 0)


@inlined
def _list_prey(state: State, tables: Tables) -> int:
    """List in `state.prey` the enemy's hexes that are in reach and have room, but for those `spurned`."""
    look, count = state.outlook, 0
    for number in range(span_of(state, tables, 0).count):
        span = span_of(state, tables, number)
        held = (load(state.present[enemy_of(look.side)], span.start) != 0) & (load(state.spurned, span.start) == 0)
        held &= span.bits & (load(state.load[look.side], span.start) <= look.room)
        while held:
            state.prey[count] = span.start + lowest_bit(held)
            count, held = count + 1, held & held - 1
    return count


@inlined
def _score_assault(state: State, tables: Tables, index: int, hex: int) -> tuple[int, bool]:
    """The score of assaulting a hex, counting the best one to go on to, or ILLEGAL; and whether others join."""
    unit = state.units[index]
    if not _may_assault(state, tables, unit, hex):
        return ILLEGAL, False
    if state.players[unit.side].random:
        stream = state.choices[unit.side]
        gain, onward, together = 0, below(stream, state.outlook.whim), chance(stream, ALWAYS // 2)
    else:
        gain, together = _gain_of(state, tables, index, hex)
        if gain == NOT_WORTH_IT:
            state.spurned[hex] = 1
            return ILLEGAL, False
        onward = best_score_near(state, tables, hex, _points_after(state, tables, unit, hex))
    if state.explaining and onward > ILLEGAL:
        parts = note_option(state, tables, index, hex, first_in_hex(state, enemy_of(unit.side), hex), gain + onward)
        parts.assault, parts.closing = gain, onward
    return gain + onward, together


@compiled
def best_assault(state: State, tables: Tables, index: int, to_beat: int) -> tuple[int, bool]:
    """An enemy's hex whose assault beats this score, or NOWHERE; and whether others join."""
    unit = state.units[index]
    best, joint = NOWHERE, False
    for position in range(_list_prey(state, tables)):
        hex = state.prey[position]
        score, together = _score_assault(state, tables, index, hex)
        # Assaults that lead on to the same hex often tie, and the order of the hexes would favour one way up the map.
        wins_tie = score == to_beat and best != NOWHERE and state.scores[hex] > state.scores[best]
        if (score > to_beat or wins_tie) and find_path(state, tables, unit, hex, Manner.ASSAULT):
            best, joint, to_beat = hex, together, score
    return best, joint


@compiled
def _charge(state: State, tables: Tables, index: int, hex: int) -> None:
    """Take a lifted unit into the hex if there is a way, and put it down."""
    unit = state.units[index]
    if find_path(state, tables, unit, hex, Manner.ASSAULT):
        walk(state, tables, index)
        unit.charging = tables.rules.overruns
    put(state, tables, index)


@compiled
def assault(state: State, tables: Tables, index: int, hex: int, together: bool) -> None:
    """Carry out what `best_assault` chose for a lifted unit."""
    stays = state.units[index].hex == hex
    party = _call_party(state, tables, index, hex) if together and tables.rules.overruns else 0
    _charge(state, tables, index, hex)
    for position in range(party):
        lift(state, tables, state.party[position])
        _charge(state, tables, state.party[position], hex)
    state.outlook.owner = NO_OWNER
    if tables.rules.overruns:
        fight(state, tables, hex)
    else:
        collide(state, tables, index, stays)
        review_near(state, tables, hex)
