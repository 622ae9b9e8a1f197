"""5.00: one side's turn."""

from balancer.games.battlesuit.panic import play_out_panic
from balancer.games.battlesuit.player.acting import carry_out, land, plan, stays, take_cover
from balancer.games.battlesuit.player.appraisal import add
from balancer.games.battlesuit.player.errands import list_goals, send_for_spares
from balancer.games.battlesuit.player.haphazard import act_at_random, fire_at_random, random_jump
from balancer.games.battlesuit.player.moving import choose_move, entry_height
from balancer.games.battlesuit.player.posting import best_gate
from balancer.games.battlesuit.player.reacting import offer_reaction, spend_reactions
from balancer.games.battlesuit.player.routing import study_the_ground
from balancer.games.battlesuit.player.setting_up import choose_commander
from balancer.games.battlesuit.player.shooting import shoot
from balancer.games.battlesuit.player.survey import MEN, call_roll, scout, set_mood, set_temper
from balancer.games.battlesuit.rules.combat import can_be_attacked, is_fit
from balancer.games.battlesuit.rules.damage import eliminate
from balancer.games.battlesuit.rules.morale import (
    appoint,
    check_morale,
    count_leaderless_turn,
    is_lost,
    may_pass_command,
)
from balancer.games.battlesuit.rules.movement import enter, refresh
from balancer.games.battlesuit.rules.weapons import bear_load
from balancer.games.battlesuit.state import JUMP_HIGH, Mind, Moment, Purpose, Role, State
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below
from balancer.kernel.forces import enemy_of, is_due, random_hex, units_of
from balancer.kernel.limits import NOBODY, NOWHERE, SIDES
from balancer.kernel.state import Fate
from balancer.kernel.victory import occupy


@compiled
def _review_command(state: State, tables: Tables) -> None:
    """8.03: a lost or damaged commander is replaced as soon as the rule allows."""
    side = state.side
    count_leaderless_turn(state, side)
    present = state.commands[side].commander
    wanted = is_lost(state.units[present]) or state.units[present].kind != state.units[present].built
    if (wanted or state.players[side].random) and may_pass_command(state, side):
        heir = choose_commander(state, tables, side)
        if heir not in (NOBODY, present + 0):
            appoint(state, tables, heir)


@inlined
def _act(state: State, tables: Tables, index: int, at_once: bool) -> None:
    """A unit's move and fire. Unless `at_once`, one that is to move waits until those standing still have fired."""
    unit = state.units[index]
    unit.doing.done = True
    if state.players[state.side].random:
        state.decisions += 1
        act_at_random(state, tables, index)
    elif unit.doing.hit:
        take_cover(state, tables, index)
    else:
        plan(state, tables, index)
        if at_once | stays(unit):
            state.desk.shooters -= unit.attack > 0
            carry_out(state, tables, index)
        else:
            add(state.desk.movers, index, True)


@compiled
def _act_at_once(state: State, tables: Tables, index: int) -> None:
    _act(state, tables, index, True)


@inlined
def _commander_first(state: State) -> None:
    """His recovery spares the others the penalty."""
    troubled = state.desk.troubled
    for position in range(troubled.count):
        if troubled.units[position] == state.commands[state.side].commander:
            troubled.units[0], troubled.units[position] = troubled.units[position], troubled.units[0]


@compiled
def _open_the_turn(state: State, tables: Tables) -> None:
    """5.022, B14: men in the air may fire first, and may then be fired on."""
    airborne = state.desk.airborne
    for position in range(airborne.count):
        index = airborne.units[position]
        if state.players[state.side].random:
            if below(state.choices[state.side], 2):
                fire_at_random(state, tables, index)
        elif state.units[index].attack and not _nears_bunker(state, tables, index):
            shoot(state, tables, index)
    for position in range(airborne.count):
        offer_reaction(state, tables, airborne.units[position], Moment.OPENING)


@inlined
def _nears_bunker(state: State, tables: Tables, index: int) -> bool:
    unit, desk = state.units[index], state.desk
    for position in range(desk.goal_count * desk.wrecking):
        if tables.grid.distance[desk.goals[position].hex, unit.hex] <= unit.move:
            return True
    return False


@compiled
def _check_shock(state: State, tables: Tables) -> None:
    troubled = state.desk.troubled
    _commander_first(state)
    for position in range(troubled.count):
        if state.units[troubled.units[position]].mind == Mind.SHOCKED:
            check_morale(state, tables, troubled.units[position])


@compiled
def _move_the_troubled(state: State, tables: Tables) -> None:
    """Steps 2 to 4: the shaken act and the stunned land, and then those in panic roll."""
    troubled = state.desk.troubled
    for position in range(troubled.count):
        index = troubled.units[position]
        unit = state.units[index]
        if unit.doing.shaken and unit.fate == Fate.IN_PLAY:
            _act_at_once(state, tables, index)
    for position in range(troubled.count):
        index = troubled.units[position]
        unit = state.units[index]
        if (unit.mind == Mind.PANICKED) & (unit.fate == Fate.IN_PLAY):
            play_out_panic(state, tables, index, check_morale(state, tables, index))
            unit.doing.done = unit.mind != Mind.STEADY


@compiled
def _move_the_rest(state: State, tables: Tables) -> None:
    """Step 5. Spotters target, men stand and fire, heavy weapons follow; then the movers go, the cheapest first."""
    desk = state.desk
    for queue in range(len(desk.queues)):
        roll = desk.queues[queue]
        for position in range(roll.count):
            unit = state.units[roll.units[position]]
            if (unit.fate == Fate.IN_PLAY) & (not unit.doing.done):
                if unit.mind == Mind.STEADY:
                    _act(state, tables, roll.units[position], False)
                elif unit.jump:
                    land(state, tables, roll.units[position])
    goals = desk.goal_count + 0
    for position in range(desk.movers.count):
        unit = state.units[desk.movers.units[position]]
        if (desk.goal_count != goals) & (unit.purpose == Purpose.WRECK) and is_fit(unit):
            choose_move(state, tables, desk.movers.units[position])  # The bunker that he was making for may be gone.
        carry_out(state, tables, desk.movers.units[position])


@compiled
def _bring_on(state: State, tables: Tables, index: int) -> None:
    unit, side, stream = state.units[index], state.side, state.choices[state.side]
    random, zone = state.players[side].random, tables.groups[unit.group].zone
    hex = unit.hex + 0
    if hex == NOWHERE:
        hex = random_hex(tables, zone, stream) if random else best_gate(state, tables, side, zone)
    jump = random_jump(state, tables, index, stream) if random else entry_height(state, tables, unit, hex)
    enter(state, tables, index, hex, jump)
    state.desk.entered[unit.group] += 1
    add(state.desk.queues[MEN], index, True)
    offer_reaction(state, tables, index, Moment.INTERRUPT)
    if jump == JUMP_HIGH and not random and not _nears_bunker(state, tables, index):
        shoot(state, tables, index)
    if unit.fate == Fate.IN_PLAY:
        _act_at_once(state, tables, index)


@compiled
def _bring_on_arrivals(state: State, tables: Tables) -> None:
    """B12, B36: all that are due, up to the size of a first wave. Heavy weapons take its places first."""
    side, entered = state.side, state.desk.entered
    for number in range(len(tables.groups)):
        entered[number] = 0
    for carriers in (True, False):
        for index in units_of(state, side):
            unit = state.units[index]
            if is_due(state, tables, unit) and unit.role < Role.WEAPON and (unit.partner != NOBODY) == carriers:
                group = tables.groups[unit.group]
                full = state.turn == group.arrives and entered[unit.group] >= tables.first_waves[unit.group]
                dawdles = group.may_wait and state.players[side].random and below(state.choices[side], 2) == 0
                if not (full or dawdles):
                    _bring_on(state, tables, index)


@compiled
def _is_beaten(state: State, side: int) -> bool:
    """B30"""
    for index in units_of(state, side):
        if (state.units[index].fate <= Fate.IN_PLAY) & (state.units[index].attack > 0):
            return False
    return True


@compiled
def _count_leftovers(state: State, tables: Tables) -> None:
    """B36: what the loser leaves on the map is lost."""
    for side in range(SIDES):
        if _is_beaten(state, side) and not _is_beaten(state, enemy_of(side)):
            for index in units_of(state, side):
                if can_be_attacked(state.units[index]):
                    eliminate(state, tables, index)


@compiled
def _hold_ground(state: State, tables: Tables) -> None:
    """An objective is held by a man on the ground who is in neither shock nor panic."""
    for side in range(SIDES):
        for index in units_of(state, side):
            unit = state.units[index]
            if (
                unit.fate == Fate.IN_PLAY
                and unit.role <= Role.UNARMORED
                and unit.jump == 0
                and unit.mind == Mind.STEADY
            ):
                occupy(state, tables, side, unit.hex)


@compiled
def play_phase(state: State, tables: Tables) -> None:
    desk = state.desk
    for index in units_of(state, state.side):
        unit = state.units[index]
        refresh(unit)
        if unit.role == Role.SUIT:
            bear_load(state, tables, unit)
    if state.commands[state.side].commander != NOBODY:
        _review_command(state, tables)
    call_roll(state, tables)
    scout(state, tables)
    set_mood(state, tables)
    list_goals(state, tables)
    set_temper(state, tables)
    study_the_ground(state, tables)
    send_for_spares(state, tables)
    _check_shock(state, tables)
    _open_the_turn(state, tables)
    _move_the_troubled(state, tables)
    _move_the_rest(state, tables)
    if desk.waiting:
        _bring_on_arrivals(state, tables)
    spend_reactions(state, tables)
    if tables.leftovers_lost:
        _count_leftovers(state, tables)
    if len(tables.objectives):
        _hold_ground(state, tables)
