"""The start of a turn: the player counts both sides, and settles his mood."""

from balancer.games.battlesuit.desk import RANKS
from balancer.games.battlesuit.lore import FULL_HARM, HARM_ROW, NO_STRENGTH, NOISE
from balancer.games.battlesuit.player.appraisal import (
    NEVER,
    WHOLE,
    add,
    appraise_target,
    appraise_watcher,
    is_spare,
    nerves_of,
    strongest_weapon,
    tastes_for,
)
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.state import Mind, Role, State, Tactic
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below
from balancer.kernel.forces import enemy_of, is_due, may_use, units_of, zone_hex, zone_size
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import quotient
from balancer.kernel.limits import HEX_SLOTS, NOBODY, NOWHERE
from balancer.kernel.state import Fate

UNARMED, MEN, HEAVIES = 0, 1, 2
FORCED_FROM, FORCED_BY = 3, 8
"""In 16ths of the game: over this stretch a side that must attack is forced to close."""
FORCED_PULL = 22
RECKLESSNESS = 12
"""The 16ths of its caution that it has given up by then."""
DEADLOCK = 4
"""After that, the phases with no loss of firepower after which it gives up the rest, and goes in."""
SPARE_TURNS = 3
"""A side may plan to arrive this early even where that is no better a victory, to allow for delays."""
SPOTTING = FULL_HARM // 2
"""The harm that having an enemy in sight stands for."""
OUTGUNNING = 32
"""In 16ths: from twice the enemy's firepower to three times, a side stops keeping its distance."""


@inlined
def _widen_reach(state: State, first: int, last: int, reach: int) -> None:
    desk = state.desk
    desk.first_hex, desk.last_hex = min(desk.first_hex, first - reach), max(desk.last_hex, last + reach)


@compiled
def _count_absent(state: State, tables: Tables, index: int) -> None:
    """A weapon, a bunker, or a unit that has yet to enter."""
    unit, desk = state.units[index], state.desk
    if unit.role == Role.WEAPON:
        add(desk.spares, index, unit.fate == Fate.IN_PLAY and is_spare(state, unit))
    elif unit.fate == Fate.WAITING:
        desk.firepower[unit.side] += strongest_weapon(unit)
        if is_due(state, tables, unit):
            zone, reach = tables.groups[unit.group].zone, (unit.move + 1) * tables.terrain.stride
            _widen_reach(state, zone_hex(tables, zone, 0), zone_hex(tables, zone, zone_size(tables, zone) - 1), reach)
            if unit.hex != NOWHERE:
                _widen_reach(state, unit.hex, unit.hex, reach)
            unit.fetching = NOBODY
            desk.waiting += 1


@compiled
def call_roll(state: State, tables: Tables) -> None:
    """List the side to move, in the order in which it acts."""
    desk, side, grid = state.desk, state.side, tables.grid
    desk.troubled.count = desk.airborne.count = desk.spares.count = desk.movers.count = 0
    desk.queues[UNARMED].count = desk.queues[MEN].count = desk.queues[HEAVIES].count = 0
    desk.firepower[side], desk.waiting, desk.marks, desk.first_hex, desk.last_hex = 0, 0, 0, grid.count, 0
    desk.hits = 0
    men, firepower, lead, ecm, q, r = 0, 0, 0, 0, 0, 0
    first, last, stride = grid.count, 0, tables.terrain.stride
    for index in units_of(state, side):
        unit = state.units[index]
        if (unit.fate == Fate.IN_PLAY) & (unit.role < Role.WEAPON):
            add(desk.queues[0 + (unit.attack > 0) + (unit.heavy > 0)], index, True)
            add(desk.troubled, index, unit.mind != Mind.STEADY)
            add(desk.airborne, index, unit.jump > 0)
            reach = (unit.move + 1) * stride
            first, last = min(first, unit.hex - reach), max(last, unit.hex + reach)
            unit.fetching = NOBODY
            men, firepower, lead = men + 1, firepower + strongest_weapon(unit), max(lead, strongest_weapon(unit))
            ecm, q, r = ecm + unit.ecm * (unit.role != Role.DRONE), q + grid.q[unit.hex], r + grid.r[unit.hex]
        elif unit.fate <= Fate.IN_PLAY:
            _count_absent(state, tables, index)
    _widen_reach(state, first, last, 0)
    desk.firepower[side] += firepower
    desk.men, desk.lead, desk.shooters = men + desk.waiting, lead, men - desk.queues[UNARMED].count
    share = quotient(1 << 16, max(men, 1)) + 1
    middle = grid.at[q * share >> 16, r * share >> 16] if 0 < men < 128 else NOWHERE
    desk.middle = tables.lore.outlooks[side].home if middle == NOWHERE else middle
    desk.ecm = ecm * share >> 16 if men else tables.numbers.kinds[tables.lore.outlooks[side].usual_kind].ecm


@compiled
def scout(state: State, tables: Tables) -> None:
    """List the enemy, and pick the one to close on: the nearest, and armed if any is."""
    desk, enemy = state.desk, enemy_of(state.side)
    reacts = may_use(state, enemy, Tactic.REACTION_FIRE)
    tastes, nerves, middle = tastes_for(state, tables, enemy), nerves_of(state, tables, enemy), desk.middle
    foes, watchers, usual, unusual = 0, 0, 0, 0
    least, softest = -NEVER, NEVER
    firepower, keenest, nearest = 0, NEVER, 4 * FAR * HEX_SLOTS + tables.lore.outlooks[enemy].home
    for index in units_of(state, enemy):
        unit = state.units[index]
        if (unit.fate == Fate.IN_PLAY) & ((unit.role < Role.WEAPON) | (unit.partner == NOBODY)):
            if unit.role == Role.BUNKER:
                continue
            appraise_target(unit, tastes)
            appraise_watcher(unit, nerves)
            desk.foes.units[foes] = desk.watchers.units[watchers] = index
            desk.targets.usual.units[usual] = desk.targets.unusual.units[unusual] = index
            foes, watchers = foes + 1, watchers + (unit.keenness > NEVER)
            usual, unusual = usual + (not unit.unusual), unusual + unit.unusual
            firepower, keenest = firepower + strongest_weapon(unit), max(keenest, unit.keenness)
            least, softest = min(least, unit.reacting - unit.keenness), max(softest, unit.defence)
            distance = distance_between(tables, middle, unit.hex) + FAR * (unit.attack == 0)
            nearest = min(nearest, distance * HEX_SLOTS + unit.hex)
        else:
            firepower += strongest_weapon(unit) * (unit.fate == Fate.WAITING)
    desk.foes.count, desk.watchers.count = foes, watchers * reacts
    desk.targets.usual.count, desk.targets.unusual.count = usual, unusual
    if state.players[enemy].random:
        keenest, least = -NEVER, NEVER
    desk.least_reaction, desk.softest = least, softest
    desk.firepower[enemy], desk.keenest, desk.quarry = firepower, keenest if reacts else NEVER, nearest % HEX_SLOTS
    desk.readiest = desk.keenest


@compiled
def set_mood(state: State, tables: Tables) -> None:
    """How hard to press. A side that must attack grows bolder as the game's end nears, and when it is far ahead."""
    desk, side = state.desk, state.side
    weights, outlook = state.players[side].weights, tables.lore.outlooks[side]
    own, theirs = desk.firepower[side], desk.firepower[enemy_of(side)]
    desk.noise = below(state.choices[side], HEX_SLOTS - NOISE)
    desk.withdrawing = outlook.can_withdraw and 100 * own < weights.break_off * theirs
    elapsed = quotient(WHOLE * WHOLE * (state.turn + tables.lore.long_march), outlook.deadline)
    forced = max(elapsed - WHOLE * FORCED_FROM, 0)
    forced = min(quotient(forced, FORCED_BY - FORCED_FROM), WHOLE) * (not outlook.waits | outlook.races)
    press = weights.press * min(state.turn, WHOLE) >> 2
    outgunning = min(max(quotient(WHOLE * own, max(theirs, 1)) - OUTGUNNING, 0), WHOLE) * (not outlook.waits)
    early = max(outlook.deadline - outlook.hurry, SPARE_TURNS)
    # Planning to be too late to win makes sense only against an enemy who is still strong.
    leeway = early if weights.haste > 0 else (tables.last_turn - outlook.deadline) * (WHOLE - outgunning) >> 4
    desk.due = outlook.deadline - (weights.haste * leeway + WHOLE // 2 >> 4)
    desk.quiet = (desk.quiet + 1) * ((state.turn > 1) & (own + theirs == desk.last_firepower))
    desk.last_firepower = own + theirs
    deadlocked = (forced == WHOLE) & (desk.quiet >= DEADLOCK)
    desk.caution = (WHOLE - forced * RECKLESSNESS // WHOLE) * (theirs > 0) * (not deadlocked)
    desk.standoff = weights.standoff * (WHOLE - max(forced, outgunning)) >> 4
    desk.pull = (weights.sally if outlook.waits else weights.closing + press) + FORCED_PULL * forced + 2 * outgunning
    desk.stalking = (weights.stalk > 0) & (desk.caution > 0) & (not outlook.waits)
    heavies, foremost = desk.queues[HEAVIES], FAR
    for position in range(heavies.count):
        foremost = min(foremost, distance_between(tables, state.units[heavies.units[position]].hex, desk.quarry))
    together = (heavies.count > 0) & (desk.caution > 0) & (outgunning == 0)
    # Men who have stayed behind the heavy weapons come up once the side is fully forced to close.
    van = max(weights.van, 0) if forced == WHOLE else weights.van
    desk.rein = max(desk.standoff, (foremost - van) * together)


@inlined
def follows_route(state: State, tables: Tables) -> bool:
    """Whether the side to move races the clock to an exit or a bunker, against an enemy who is on the map."""
    desk, outlook = state.desk, tables.lore.outlooks[state.side]
    racing = outlook.races & (desk.wrecking | outlook.runs) & (desk.due > state.turn) & (desk.foes.count > 0)
    return racing & (state.players[state.side].weights.route > 0)


@compiled
def set_temper(state: State, tables: Tables) -> None:
    temper, side, caution = state.desk.temper, state.side, state.desk.caution
    weights, enemy = state.players[side].weights, enemy_of(side)
    temper.shot, temper.spotting, temper.flight = weights.shot, weights.spotting * SPOTTING, weights.flight
    # A side that is forced to close halts less, and one that has thrown caution away not at all.
    temper.halting[0], temper.halting[1] = (weights.standing * (WHOLE + caution) >> 5) * (caution > 0), weights.pausing
    temper.rest = weights.rest * caution >> 4
    # A route counts cover for the harm that it saves. A liking for any cover would only draw men off the route.
    temper.cover = weights.cover * caution * (not follows_route(state, tables))
    temper.crossing = weights.crossing * caution + WHOLE // 2 >> 4
    # In the air he is seen from further than the field of danger allows for. The worst shot makes up for that.
    temper.risks[0], temper.risks[1] = weights.worst * caution, (weights.worst + (weights.danger >> 1)) * caution
    for rank in range(RANKS):
        heavy, precious = rank & 1, rank >> 1
        temper.cares[rank] = WHOLE + max(weights.care * heavy, weights.command_care * precious)
        # Heavy weapons and the commander may hang back, for as long as the side is cautious.
        closing = weights.command_closing if precious else weights.heavy_closing if heavy else WHOLE
        temper.keenness[rank] = WHOLE - ((WHOLE - closing) * caution >> 4)
    temper.own_column = side * tables.kind_count * 2 * HARM_ROW
    temper.enemy_column = (
        enemy * tables.kind_count + tables.lore.outlooks[enemy].usual_kind
    ) * 2 * HARM_ROW + NO_STRENGTH
    temper.commander, temper.jumps = state.commands[side].commander, may_use(state, side, Tactic.JUMPING)
