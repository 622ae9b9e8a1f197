"""Divides a side's fire. Each gun in turn takes the attack that gets the most for each point of strength used."""

from typing import NamedTuple

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.marks import expected, mark_distances, may_launch, review, review_near
from balancer.games.ogre.player.shots import CERTAIN
from balancer.games.ogre.rules.board import distance
from balancer.games.ogre.rules.combat import (
    attack_structure,
    attack_unit,
    column_of,
    declare,
    join,
    strength_for,
)
from balancer.games.ogre.state import NO_MARK, TREADS, Column, Fires, Gun, Hurts, State, Tactic
from balancer.games.ogre.views import Aim, Mark
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
from balancer.kernel.forces import may_use
from balancer.kernel.lanes import LANES, bit_count, lowest_bit
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note_option

BY_CHANCE = 1 << 10
EXPOSED_MISSILE_THREAT = 6
"""With this much enemy strength in reach a missile may soon be shot off, and goes at half price."""


class Salvo(NamedTuple):
    """One side's fire step, or its round of an overrun."""

    side: int
    first: int
    end: int
    """Its marks."""
    thrifty: bool
    """Missiles are kept for worthy targets."""
    duel: bool
    """An overrun with one enemy left: only the chance of killing it matters."""


class Shot(NamedTuple):
    mark: int
    part: int
    worth: int
    """In sixths."""
    strength: int


@inlined
def _shot(mark: int, part: int, worth: int, strength: int) -> Shot:
    """Arguments arrive as int64, so that every Shot is of one compiled type."""
    return Shot(mark, part, worth, strength)


@inlined
def salvo_of(side: int, first: int, end: int, thrifty: bool, duel: bool) -> Salvo:
    return Salvo(side, first, end, thrifty, duel)


@inlined
def _beats(shot: Shot, other: Shot) -> bool:
    return shot.worth * other.strength > other.worth * shot.strength


@inlined
def _worth(state: State, tables: Tables, salvo: Salvo, mark: Mark, part: int, column: int) -> int:
    if salvo.duel:
        return mark.kill[part] * tables.odds_yield[column]
    return expected(tables, mark, part, column)


@inlined
def _is_from_close(gun: Gun, mark: Mark) -> bool:
    return mark.on_the_spot & (gun.hex == mark.hex)


@inlined
def _would_drown_friends(state: State, tables: Tables, salvo: Salvo, mark: Mark) -> bool:
    is_bridge = (mark.aim == Aim.STRUCTURE) & (not mark.on_the_spot) and tables.bridged[mark.hex]
    return is_bridge and state.present[salvo.side, mark.hex] > 0 and not state.players[salvo.side].random


@compiled
def _note_shot(state: State, tables: Tables, gun: Gun, shot: Shot) -> None:
    mark = state.marks[shot.mark]
    target = mark.index if mark.aim == Aim.UNIT else NOBODY
    worth = shot.worth * gun.strength // shot.strength
    note_option(state, tables, gun.unit, mark.hex, target, worth).shot = worth
    event = tables.log[min(state.logged, len(tables.log)) - 1]
    event.part, event.result = shot.part, True


@inlined
def _best_shots(state: State, tables: Tables, salvo: Salvo, gun: Gun) -> tuple[Shot, Shot]:
    """The best attack for a gun alone, and the best if others will bring it up to better odds."""
    erratic = state.players[salvo.side].random or blunders(state, salvo.side)
    strength = int(gun.strength)
    alone = joint = _shot(NO_MARK, 0, 0, strength)
    for start in range(salvo.first, salvo.end, LANES):
        in_range = mark_distances(state, tables, start, gun.hex) <= gun.range
        while in_range:
            number = start + lowest_bit(in_range)
            mark, in_range = state.marks[number], in_range & in_range - 1
            if not mark.open_to & gun.hurts or _would_drown_friends(state, tables, salvo, mark):
                continue
            luck = below(state.choices[salvo.side], BY_CHANCE) + 1 if erratic else 1
            if mark.tread * strength * luck > alone.worth:
                alone = _shot(number, TREADS, mark.tread * strength * luck, strength)
            for part in range(mark.parts):
                column = Column.FIVE_TO_ONE if _is_from_close(gun, mark) else column_of(strength, mark.defence[part])
                luck = below(state.choices[salvo.side], BY_CHANCE) + 1 if erratic else 1
                worth = _worth(state, tables, salvo, mark, part, column) * luck
                if worth > alone.worth:
                    alone = _shot(number, part, worth, strength)
                better = min(max(column + 1, Column.ONE_TO_ONE), Column.FIVE_TO_ONE)
                hope = _worth(state, tables, salvo, mark, part, better) * luck * (mark.hopeless >> part & 1 == 0)
                shot = _shot(number, part, hope, max(strength_for(better, mark.defence[part]), strength))
                if _beats(shot, joint):
                    joint = shot
    return alone, joint


@inlined
def _may_partner(state: State, tables: Tables, lead: Gun, gun: Gun, mark: Mark) -> bool:
    """Antipersonnel guns attack a counter only once in a fire step, so they join none but their own attack."""
    is_lead = (gun.unit == lead.unit) & (gun.system == lead.system)
    mixes = state.melee | ((gun.hurts != Hurts.SOFT) & ((lead.hurts != Hurts.SOFT) | tables.rules.ap_combines))
    is_free = (gun.left > gun.picked) & (gun.fires == Fires.EVERY_TURN) & (mark.open_to & gun.hurts != 0)
    return is_free & (is_lead | mixes) & (distance(tables, gun.hex, mark.hex) <= gun.range)


@compiled
def _gather(state: State, tables: Tables, lead: int, mark: Mark, strength: int, wanted: int) -> int:
    """Pick further guns, with as little waste as may be, toward a strength. Returns what they come to."""
    while strength < wanted:
        short, best, best_fit = wanted - strength, lead, 0
        for number in range(lead, state.gun_count):
            gun = state.guns[number]
            fit = BY_CHANCE + gun.strength if gun.strength <= short else BY_CHANCE - gun.strength
            fit *= _may_partner(state, tables, state.guns[lead], gun, mark)
            if fit > best_fit:
                best, best_fit = number, fit
        if best_fit == 0:
            break
        state.guns[best].picked += 1
        strength += state.guns[best].strength
    return strength


@compiled
def _unpick(state: State, lead: int) -> None:
    for number in range(lead, state.gun_count):
        state.guns[number].picked = 0


@compiled
def _fire(state: State, tables: Tables, salvo: Salvo, lead: int, end: int, number: int, part: int) -> None:
    """Make the attack with the guns picked from `lead` up to `end`."""
    mark = state.marks[number]
    declare(state)
    for position in range(lead, end):
        gun = state.guns[position]
        if gun.picked:
            join(state, tables, gun, gun.picked)
            gun.picked = 0
    if mark.aim == Aim.UNIT:
        is_alone = state.present[state.units[mark.index].side, mark.hex] == 1 and not state.units[mark.index].along
        if attack_unit(state, tables, mark.index, part):
            if is_alone or state.melee:
                review(state, tables, salvo.side, number)
            else:
                review_near(state, tables, mark.hex)
    elif attack_structure(state, tables, mark.index, _is_from_close(state.guns[lead], mark)):
        review_near(state, tables, mark.hex)


@compiled
def _missile_price(state: State, tables: Tables, salvo: Salvo, gun: Gun) -> int:
    weights, unit = state.players[salvo.side].weights, state.units[gun.unit]
    if not salvo.thrifty or state.players[salvo.side].random:
        return 0
    is_last = (unit.store if gun.fires == Fires.FROM_STORE else unit.guns[gun.system]) == 1
    price = weights.missile_price + weights.missile_reserve * (is_last and state.stances[salvo.side].has_quarry)
    is_cheap = gun.fires == Fires.FROM_STORE or state.threat[gun.hex] >= EXPOSED_MISSILE_THREAT
    return CERTAIN * price * state.stances[salvo.side].caution >> 8 + is_cheap


@compiled
def _duel_strength(state: State, tables: Tables, salvo: Salvo, lead: int, joint: Shot) -> int:
    """The odds that get the most from the guns left, when one kill is all that is wanted."""
    mark, pool, best = state.marks[joint.mark], 0, joint
    for number in range(lead, state.gun_count):
        pool += state.guns[number].left * state.guns[number].strength
    for column in range(Column.ONE_TO_ONE, Column.FIVE_TO_ONE + 1):
        worth = _worth(state, tables, salvo, mark, joint.part, column)
        shot = _shot(joint.mark, joint.part, worth, max(strength_for(column, mark.defence[joint.part]), 1))
        if joint.strength < shot.strength <= pool and _beats(shot, best):
            best = shot
    return best.strength


@compiled
def _try_together(state: State, tables: Tables, salvo: Salvo, lead: int, alone: Shot, joint: Shot) -> bool:
    """Fire the joint attack if the guns can be found and it is then still the better one."""
    mark, gun = state.marks[joint.mark], state.guns[lead]
    wanted = _duel_strength(state, tables, salvo, lead, joint) if salvo.duel else joint.strength
    gun.picked = 1
    strength = _gather(state, tables, lead, mark, gun.strength, wanted)
    column = column_of(strength, mark.defence[joint.part])
    shot = _shot(joint.mark, joint.part, _worth(state, tables, salvo, mark, joint.part, column), strength)
    if shot.worth > 0 and (state.players[salvo.side].random or not _beats(alone, shot)):
        if state.explaining:
            _note_shot(state, tables, gun, shot)
        _fire(state, tables, salvo, lead, state.gun_count, joint.mark, joint.part)
        return True
    _unpick(state, lead)
    mark.hopeless |= (shot.worth == 0) << joint.part
    return False


@compiled
def _use_gun(state: State, tables: Tables, salvo: Salvo, lead: int) -> None:
    gun = state.guns[lead]
    is_missile = gun.fires != Fires.EVERY_TURN
    combines = may_use(state, salvo.side, Tactic.COMBINED_FIRE) and not is_missile
    while gun.left > 0:
        alone, joint = _best_shots(state, tables, salvo, gun)
        if state.explaining and alone.worth:
            _note_shot(state, tables, gun, alone)
        is_hopeful = combines and joint.worth > 0 and joint.strength > gun.strength and not _beats(alone, joint)
        if is_hopeful and (_try_together(state, tables, salvo, lead, alone, joint) or alone.worth == 0):
            continue
        if alone.worth <= (_missile_price(state, tables, salvo, gun) if is_missile else 0):
            return
        as_a_counter = alone.part == TREADS and tables.kinds[state.units[gun.unit].kind].is_infantry
        gun.picked = gun.left if as_a_counter and not state.melee else 1
        _fire(state, tables, salvo, lead, lead + 1, alone.mark, alone.part)


@compiled
def _soft_targets(state: State, tables: Tables, gun: Gun, start: int) -> int:
    in_range, soft = mark_distances(state, tables, start, gun.hex) <= gun.range, 0
    while in_range:
        soft |= (state.marks[start + lowest_bit(in_range)].open_to & Hurts.SOFT != 0) << lowest_bit(in_range)
        in_range &= in_range - 1
    return soft


@compiled
def _sweep(state: State, tables: Tables, salvo: Salvo, lead: int) -> None:
    """Share an Ogre's antipersonnel guns among the counters in range, one attack to each."""
    gun = state.guns[lead]
    for start in range(salvo.first, salvo.end, LANES):
        targets = _soft_targets(state, tables, gun, start)
        while targets and gun.left:
            number, others = start + lowest_bit(targets), bit_count(targets) - 1
            mark = state.marks[number]
            even = strength_for(Column.ONE_TO_ONE, mark.defence[0])
            share = max(gun.left * gun.strength // (others + 1), even)
            wanted = strength_for(column_of(share, mark.defence[0]), mark.defence[0])
            combines = may_use(state, salvo.side, Tactic.COMBINED_FIRE)
            gun.picked = max(min(-(-wanted // gun.strength), gun.left) * combines, 1)
            strength = _gather(state, tables, lead, mark, gun.picked * gun.strength, even * combines)
            if column_of(strength, mark.defence[0]) == Column.TOO_WEAK:
                _unpick(state, lead)
            else:
                _fire(state, tables, salvo, lead, state.gun_count, number, 0)
            targets &= targets - 1 & _soft_targets(state, tables, gun, start)


@compiled
def fire_guns(state: State, tables: Tables, salvo: Salvo) -> None:
    """Use the guns that the rules have made ready."""
    swept = NOBODY
    for lead in range(state.gun_count):
        gun = state.guns[lead]
        if gun.hurts == Hurts.SOFT and tables.kinds[state.units[gun.unit].kind].is_ogre and not state.melee:
            if gun.unit != swept:
                _sweep(state, tables, salvo, lead)
            swept = gun.unit
        elif may_launch(state, salvo.side, gun.fires):
            _use_gun(state, tables, salvo, lead)
