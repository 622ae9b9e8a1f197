"""What a shot is worth, and what it must be worth to be taken before the moves are over."""

from typing import Any

from balancer.games.grav_armor.player.foes import losses, scaled, worths
from balancer.games.grav_armor.player.intent import shake
from balancer.games.grav_armor.player.prizes import hit_chances
from balancer.games.grav_armor.player.scoring import noise
from balancer.games.grav_armor.roster import HARM_SHIFT, Weapon
from balancer.games.grav_armor.rules.fire import cover_of, firing_line, hit_value
from balancer.games.grav_armor.rules.presence import guards, harm_of
from balancer.games.grav_armor.state import MAX_SALVO, PLAIN_TARGET, Moment, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.lanes import ALL_LANES, Lanes, capped_sum, greater, lesser, load, look_up, splat, store, where

ALL_TO_COME_SHIFT = 8
HARM_PARTS = (1 << HARM_SHIFT) - 1
WHIM_BITS = 10
"""A random player values a shot at a number of this many bits, and takes it if that comes to half."""
MAX_BONUS = 4000
"""For each further unit in a salvo. It keeps their sum within an int16."""


@inlined
def set_bounties(state: State, start: int) -> None:
    """For 32 moving units: once a phase, and again when the passengers of one of them change."""
    store(state.roll.bounty, start, worths(state, enemy_of(state.side), state.side, start))


@inlined
def _expected(chance: Any, loss: Any) -> Any:
    """A chance in 36 times a loss in 32nds, rounded up, by steps that fit in a lane."""
    return chance * (loss >> HARM_SHIFT) + (chance * (loss & HARM_PARTS) + HARM_PARTS >> HARM_SHIFT)


@inlined
def _loss(state: State, tables: Tables, index: int, cover: int) -> int:
    """As `losses`, for one unit that may be in the middle of its move."""
    eviction = state.lineups[enemy_of(state.side)].eviction * (state.city[state.units[index].hex] != 0)
    return harm_of(state, tables, index, cover) * (state.roll.bounty[index] + eviction)


@inlined
def expected_harm(
    state: State, tables: Tables, firer: Unit, weapon: Weapon, index: int, adjacent: bool, penalty: int
) -> int:
    """The worth of a target, moving or not, times the chance in 36 of taking it, with lesser effects at a discount."""
    target = state.units[index]
    cover = cover_of(state, target)
    chance = tables.hit_chances[firing_line(hit_value(tables, firer, weapon, target, adjacent, cover) + penalty)]
    return _expected(chance, _loss(state, tables, index, cover))


@inlined
def _values(state: State, tables: Tables, harm: Lanes, mates: Lanes) -> Lanes:
    """For 32 shots. Against a missile, those stacked with the target make it half as good again each."""
    side = enemy_of(state.side)
    if state.players[side].random:
        shake(state.placing, state.choices[side], WHIM_BITS)
        return where(harm > 0, noise(tables, state.placing, 0) + 1, 0)
    return capped_sum(harm, lesser(harm >> 1, MAX_BONUS) * lesser(greater(mates, 0), MAX_SALVO - 1))


@inlined
def _may_escape(distance: Lanes, reach: Any, ew: Any, veil: Lanes, role: Lanes) -> int:
    return (distance >= reach) | (veil >= ew - 1) | (role > Role.GRAV)


@inlined
def _prices(state: State, usual_shot: Any, hidden: int, escaping: int, at_ship: bool) -> Lanes:
    """What 32 shots must be worth to be taken now: less, the fewer are left to move and the likelier it is the last."""
    player = state.players[enemy_of(state.side)]
    if player.random:
        return splat((state.moment != Moment.CLOSING) << WHIM_BITS - 1)
    patience = where(escaping, player.weights.parting, player.weights.patience)
    usual = scaled(patience * usual_shot, state.to_come, WHOLE_SHIFT + ALL_TO_COME_SHIFT, 0)
    waits_for_ship = state.ships_to_come & (state.to_come > 0) & (not at_ship)
    return usual + where(hidden, player.weights.ambush, 0) + player.weights.reserve * waits_for_ship


@inlined
def waits_for_sitters(state: State) -> bool:
    """A unit that cannot move on will still be there at the end, so a player with any patience shoots it only then."""
    weights = state.players[enemy_of(state.side)].weights
    return weights.patience + weights.parting > 0


@inlined
def sitters(state: State, start: int) -> int:
    """Which of 32 moving units the firing player leaves for later."""
    cannot_move = load(state.roll.immobile, start) | load(state.roll.disrupted, start)
    return (cannot_move != 0) * ((state.moment == Moment.OPENING) & waits_for_sitters(state))


@inlined
def weigh_targets(
    state: State, tables: Tables, firer: Unit, weapon: Weapon, start: int, distance: Lanes
) -> tuple[Lanes, Lanes]:
    """The values and prices of one weapon's shots at 32 standing targets. A shot that can wait has no price."""
    roll, role = state.roll, load(state.roll.role, start)
    attack = look_up(load(weapon.attack, 0), role) + firer.ew + where(distance == 1, weapon.close, 0)
    loss = losses(state, firer.side, load(roll.bounty, start), start)
    harm = _expected(hit_chances(tables, attack - guards(state, start)), loss)
    escaping = _may_escape(distance, weapon.range, firer.ew, load(roll.veil, start), role)
    prices = _prices(state, tables.kinds[firer.kind].usual_shot, ALL_LANES * firer.hidden, escaping, False)
    mates = (load(roll.stacked, start) - 1) & -int(weapon.salvo)
    return _values(state, tables, harm, mates), where(sitters(state, start), 0, prices)


@inlined
def keen_guns(state: State, tables: Tables, start: int, number: int, mover: int, distance: Lanes) -> int:
    """Which of 32 units would spend their first or second weapon on one that is moving, if they could detect it."""
    roll, target = state.roll, state.units[mover]
    cover, ew = cover_of(state, target), load(roll.ew, start)
    attack = ew + load(roll.attack[number, min(target.role, PLAIN_TARGET)], start)
    attack += where(distance == 1, load(roll.close[number], start), 0)
    chances = hit_chances(tables, attack - (target.ew + roll.defence[mover] + cover))
    mates = load(roll.salvo[number], start) * (state.lineups[state.side].blocks[target.hex] - target.stands)
    values = _values(state, tables, _expected(chances, _loss(state, tables, mover, cover)), mates)
    veil, is_ship = splat(state.veil[target.hex]), (target.role == Role.DROPSHIP) & target.airborne
    escaping = _may_escape(distance, load(roll.range[number], start), ew, veil, splat(target.role))
    prices = _prices(state, load(roll.usual_shot, start), load(roll.hiding, start) != 0, escaping, is_ship)
    return values - load(roll.fallback[number], start) > prices
