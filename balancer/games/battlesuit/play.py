"""The door from Python."""

from balancer.games.battlesuit.player.appraisal import add
from balancer.games.battlesuit.player.setting_up import deploy, organise, place_counters, place_objectives, site_bunkers
from balancer.games.battlesuit.rules.ground import clear_ground
from balancer.games.battlesuit.rules.morale import is_lost
from balancer.games.battlesuit.rules.movement import issue
from balancer.games.battlesuit.state import Mind, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.turn import play_phase
from balancer.kernel.compiler import compiled, entry, short_loops
from balancer.kernel.dice import below
from balancer.kernel.driver import Batch, play_games
from balancer.kernel.forces import enemy_of, units_of
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.state import Fate


@compiled
def set_up(state: State, tables: Tables) -> None:
    clear_ground(state, tables)
    for side in range(SIDES):
        for index in units_of(state, side):
            issue(state, tables, state.units[index])
        state.routes[side].turns = 0
        organise(state, tables, side)
    order = (enemy_of(state.first), state.first + 0)
    for side in order:
        site_bunkers(state, tables, side)
    for side in order:
        place_counters(state, tables, side)
    place_objectives(state, tables)
    for side in order:
        deploy(state, tables, side)


@compiled
def _is_hidden_bunker(unit: Unit) -> bool:
    return unit.role == Role.BUNKER and unit.fate == Fate.IN_PLAY and not unit.known


@compiled
def _shuffle_bunkers(state: State, side: int) -> None:
    """Deal a side's hidden bunkers out to their points afresh, so that the deal owes nothing to the true one."""
    places, hexes = state.desk.scratch, state.desk.spares
    places.count = hexes.count = 0
    for position in range(state.bunker_count):
        bunker = state.units[state.bunkers[position]]
        add(places, position, bunker.side == side and _is_hidden_bunker(bunker))
        add(hexes, bunker.hex, bunker.side == side and _is_hidden_bunker(bunker))
    dealt = 0
    for index in units_of(state, side):
        if _is_hidden_bunker(state.units[index]):
            swap = places.units[below(state.dice, dealt + 1)]
            state.bunkers[places.units[dealt]] = state.bunkers[swap]
            state.bunkers[swap] = index
            dealt += 1
    for place in range(dealt):
        state.units[state.bunkers[places.units[place]]].hex = hexes.units[place]


@compiled
def _shuffle_command(state: State, tables: Tables, side: int) -> None:
    """Among the command suits that would have the same visible effect on morale."""
    command = state.commands[side]
    if command.commander == NOBODY or is_lost(state.units[command.commander]):
        return
    steady, candidates = state.units[command.commander].mind == Mind.STEADY, 0
    for index in units_of(state, side):
        unit = state.units[index]
        if tables.numbers.kinds[unit.built].commands and not is_lost(unit) and (unit.mind == Mind.STEADY) == steady:
            candidates += 1
            if below(state.dice, candidates) == 0:
                command.commander = index


@compiled
def redraw_secrets(state: State, tables: Tables, side: int) -> None:
    """Which enemy bunker is the command post, and which command suit the commander."""
    _shuffle_bunkers(state, enemy_of(side))
    _shuffle_command(state, tables, enemy_of(side))


@entry
@short_loops
def play(tables: Tables, batch: Batch) -> None:
    play_games(set_up, play_phase, redraw_secrets, tables, batch)
