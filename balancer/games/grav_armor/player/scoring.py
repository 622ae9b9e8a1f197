"""Scores the hexes in which a move could end, 32 at a time."""

from balancer.games.grav_armor.ground import load_row
from balancer.games.grav_armor.player.survey import BARRED, CERTAIN, risk_of, window
from balancer.games.grav_armor.roster import HARM_SHIFT
from balancer.games.grav_armor.state import FLIGHT, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.workspace import Intent
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    bit_count,
    greater,
    high_product,
    lane_numbers,
    largest,
    lesser,
    load,
    look_up,
    lowest_bit,
    splat,
    total,
    where,
)
from balancer.kernel.limits import HEX_SLOTS, NOBODY
from balancer.kernel.log import note_option
from balancer.kernel.state import Happened

LOSS_SHIFT = 14 - HARM_SHIFT
"""With a high product, makes a loss a quarter of the risk times the peril, for a unit that any hit destroys."""
SURVIVAL_SCALE = (1 << 15) // (CERTAIN + 1)
MAX_PROGRESS = 40
TAKE_OFF = 10
"""What any flight costs, so that a unit drives where that does as well."""
WORST = -32000
BY_AIR = HEX_SLOTS
"""Added to the hex of an option that is a flight."""
OPTIONS_EXPLAINED = 3


@inlined
def _legal(state: State, tables: Tables, unit: Unit, flying: bool, budget: int, start: int) -> int:
    """The hexes in which it may end. G15: one step is always allowed."""
    is_open = load(state.survey.company, start) > BARRED
    if flying:
        return is_open & (load_row(tables.ground, FLIGHT, unit.intent.origin, start) < budget)
    passed = load_row(tables.ground, unit.role, unit.intent.origin, start)
    return is_open & (passed + lesser(load(state.entry[unit.role], start), budget) <= budget)


@inlined
def _parts(state: State, tables: Tables, unit: Unit, flying: bool, prized: bool, start: int) -> tuple[Lanes, ...]:
    """Progress, the loss now and next turn, the loss now alone, prize, nearness, cover and company."""
    intent, survey = unit.intent, state.survey
    to_go = greater(load(tables.ground.rows, intent.goal_row + start), intent.slack)
    progress = (intent.here - (lesser(to_go, intent.here + MAX_PROGRESS) if flying and prized else to_go)) * intent.pull
    cover, nearness = load(state.cover, start), load(survey.nearness, start)
    if flying:
        risk, harm = risk_of(load(survey.sky, start) * intent.frailty), splat(1 << HARM_SHIFT + LOSS_SHIFT)
        nearness = nearness * (intent.closeness - intent.flight) - TAKE_OFF
    else:
        guns = load(survey.watch, start)
        risk = risk_of(greater(load(survey.punch, start) - guns * (cover + intent.guard), guns))
        harm, nearness = (
            look_up(load(tables.kinds[unit.kind].harm, 0) << LOSS_SHIFT, cover),
            nearness * intent.closeness,
        )
    loss = high_product(risk * intent.peril + load(survey.exposure, start) * intent.wariness, harm)
    prize = high_product(load(survey.prize, start), (CERTAIN - risk) * SURVIVAL_SCALE) if prized else splat(0)
    company = lesser(load(survey.company, start), intent.most_lure)
    return progress, loss, high_product(risk * intent.peril, harm), prize, nearness, cover * intent.cover, company


@inlined
def noise(tables: Tables, intent: Intent, start: int) -> Lanes:
    return load(tables.noise, intent.noise + start) & intent.jitter


@inlined
def weigh_ends(
    state: State, tables: Tables, unit: Unit, flying: bool, prized: bool, budget: int, best: Lanes, options: Lanes
) -> tuple[Lanes, Lanes]:
    """Keep in each lane its best score so far, and the hex of that score, with BY_AIR for a flight."""
    start, end = window(tables, unit.intent.origin, budget)
    here = lane_numbers() + (start + BY_AIR * flying)
    while start < end:
        progress, loss, _, prize, nearness, cover, company = _parts(state, tables, unit, flying, prized, start)
        scores = progress + nearness + cover + company + noise(tables, unit.intent, start) + prize - loss
        legal = _legal(state, tables, unit, flying, budget, start)
        options, best = where(legal & (scores > best), here, options), where(legal, greater(scores, best), best)
        start, here = start + LANES, here + LANES
    return best, options


@compiled
def lane_of(lanes: Lanes, bit: int) -> int:
    """The lane whose bit this is."""
    return total(where(bit, lanes, 0))


@compiled
def explain_ends(state: State, tables: Tables, index: int, flying: bool, budget: int) -> None:
    """Log the best few hexes of each vector, which include the best few of all."""
    unit = state.units[index]
    first, end = window(tables, unit.intent.origin, budget)
    prized = not flying or unit.role > Role.GRAV
    for start in range(first, end, LANES):
        legal = _legal(state, tables, unit, flying, budget, start)
        progress, loss, danger, prize, nearness, cover, company = _parts(state, tables, unit, flying, prized, start)
        scores = progress + nearness + cover + company + prize - loss
        for _ in range(min(OPTIONS_EXPLAINED, bit_count(legal))):
            score = largest(where(legal, scores, WORST))
            bit = 1 << lowest_bit(legal & (scores == score))
            hex, legal = start + lowest_bit(bit), legal & ~bit
            parts = note_option(state, tables, index, hex, NOBODY, score)
            lure, near = max(0, lane_of(company, bit)), lane_of(nearness, bit)
            favour = lure * (hex == unit.intent.favoured)
            parts.advance, parts.shot, parts.cover = lane_of(progress, bit), lane_of(prize, bit), lane_of(cover, bit)
            parts.caution, parts.exposure = -lane_of(danger, bit), lane_of(danger - loss, bit)
            parts.capture, parts.search = (lure - favour, 0) if state.city[hex] else (0, lure - favour)
            parts.ambush, parts.boarding = (favour, 0) if unit.hidden else (0, favour)
            parts.flight, parts.closeness = (near, 0) if flying and not prized else (0, near)
            parts.crowding = lane_of(company, bit) - lure


@compiled
def explain_markdown(state: State, tables: Tables, index: int, end: int, markdown: int) -> None:
    """Charge the danger of the way there to the caution of an end just logged. Flights are logged first."""
    found = len(tables.log)
    for position in range(min(state.logged, len(tables.log)) - 1, -1, -1):
        event = tables.log[position]
        if event.what != Happened.OPTION or event.unit != index:
            break
        if event.hex == end and (state.flying or found == len(tables.log)):
            found = position
    if found < len(tables.log):
        tables.log[found].amount -= markdown
        tables.log[found].parts.caution -= markdown
