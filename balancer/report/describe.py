"""A scenario read back in English, with the keys that change it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from balancer.games import Game, load
from balancer.report.english import award_words, condition_words, place, zone_words
from balancer.report.text import heading, listing, provenance_line, wrapped
from balancer.scenario.layers import leaves
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import MAIN, Group
from balancer.studies.options import Named


def _group(scenario: Scenario, group: Group) -> str:
    forces = [f"{count} {scenario.unit_title(kind)}" for kind, count in group.forces.items() if count]
    if group.budget:
        forces.append(f"{group.budget:g} to spend on {listing(map(scenario.unit_title, group.buy), 'or')}")
    parts = [listing(forces)] if forces else []
    if group.set_up and forces:
        parts.append(f"set-up: {place(group.set_up)}")
    if group.enter and forces:
        parts.append(f"entering by {place(group.enter)} on turn {group.arrives}" + " or later" * group.may_wait)
    parts += [f"{scenario.unit_title(kind)} at {listing(hexes)}" for kind, hexes in group.at.items() if hexes]
    return "; ".join([*parts, *scenario.spec.remarks(group)])


def _sides(scenario: Scenario) -> Iterator[str]:
    for _, side, name, group in scenario.spec.all_groups():
        if name == MAIN:
            exits = scenario.spec.sides[side].exits
            first = ", moves first" * (side == scenario.spec.first)
            yield f"\n{scenario.side_title(side)} ({side}){first}" + f", may leave by {place(exits)}" * bool(exits)
        if words := _group(scenario, group):
            yield wrapped(f"{words}." if name == MAIN else f"{group.title or name}: {words}.", "  ", "  ")


def _ground(scenario: Scenario) -> Iterator[str]:
    spec, board = scenario.spec, scenario.board
    yield f"\nMap: {spec.map}, {len(board):,} hexes from {board.label(0)} to {board.label(len(board) - 1)}"
    for name, zone in spec.zones.items():
        yield wrapped(f"{name}: {zone_words(zone)} ({scenario.places.mask([name]).sum()} hexes).", "  ", "  ")
    for name, site in spec.objectives.items():
        holder = scenario.side_title(site.holder) if site.holder else "nobody"
        yield wrapped(f"Objective {name}: in {place(site.at)}, held at first by {holder}.", "  ", "  ")


def _victory(scenario: Scenario) -> Iterator[str]:
    spec = scenario.spec
    yield "\nVictory: the first level that fits"
    for number, level in enumerate(spec.levels(), 1):
        when = condition_words(scenario, level.when) if level.when else "otherwise"
        winner = f" ({scenario.side_title(level.winner)} wins)" if level.winner in spec.sides else ""
        yield wrapped(f"{number}. {level.level}{winner}: {when}." + " This ends the game." * level.at_once, "  ", "   ")
    if any(condition.points or condition.lead for _, condition in spec.all_conditions()):
        yield from (wrapped(f"{award_words(scenario, award)}.", "  ", "  ") for award in spec.awards())
    if spec.ends:
        yield wrapped(f"The game ends when {condition_words(scenario, spec.ends)}.", "  ", "  ")
    capped = f"There is no turn limit. A game still undecided after {spec.cap} turns counts as unfinished."
    yield f"  The last turn is {spec.turns}." if spec.turns else f"  {capped}"


def _keys(scenario: Scenario, every: bool) -> Iterator[str]:
    data = scenario.spec.as_written()
    if not every:
        fielded = {kind for side in scenario.sides for kind in scenario.spec.fielded_kinds(side)}
        shown: dict[str, Any] = {key: data[key] for key in ("map", "turns", "first", "rulings") if key in data}
        shown["sides"] = {
            key[len("sides.") :]: value
            for key, value in leaves({"sides": data["sides"]})
            if ".forces." in key or (key.endswith(".budget") and value) or (key.endswith(".arrives") and value > 1)
        }
        data = shown | {"units": {name: unit for name, unit in data["units"].items() if name in fielded}}
    yield "\nKeys for --set KEY=VALUE" + (" (show --keys lists them all)" * (not every))
    units = {} if every else data.pop("units")
    yield from (f"  {key} = {_toml(value)}" for key, value in leaves(data))
    for name, unit in units.items():
        numbers = ", ".join(f"{key}={value:g}" for key, value in unit.items() if type(value) in (int, float) and value)
        yield wrapped(f"units.{name}.KEY: {numbers}", "  ", "  ")


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def read_back(scenario: Scenario) -> str:
    spec = scenario.spec
    return "\n".join([
        f"{heading(scenario)}, for {Game(scenario.game).title}",
        *filter(None, [wrapped(spec.description)]),
        *_sides(scenario),
        *_ground(scenario),
        *_victory(scenario),
        "",
        wrapped(f"{provenance_line(scenario)}. {spec.provenance.notes}"),
    ])  # fmt: skip


def show(scenario: Named, *, keys: bool = False, out: str | Path | None = None) -> str:
    """What `balancer show` prints. With `keys`, it lists every key. With `out`, it also draws the map in that file."""
    scenario = load(scenario)
    if out is not None:
        from balancer.report.canvas import blank_axes, save
        from balancer.report.maps import draw_map

        save(draw_map(scenario, blank_axes()), out)
    return "\n".join([read_back(scenario), *_keys(scenario, keys)])
