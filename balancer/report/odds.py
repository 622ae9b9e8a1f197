"""The odds of an attack, and how to ask for them, as text."""

import inspect
import typing

from balancer.games import Game
from balancer.games.odds import Odds
from balancer.report.text import table, wrapped
from balancer.scenario.scenario import Scenario
from balancer.studies.odds import is_flag, situation_fields


def odds_text(odds: Odds) -> str:
    modifiers = [[name, f"{value:g}"] for name, value in odds.modifiers]
    outcomes = [[name, f"{float(chance):.1%}", str(chance)] for name, chance in odds.outcomes.items()]
    return "\n".join([
        wrapped(odds.attack),
        *([table(modifiers, right=[1], indent="  ")] if modifiers else []),
        wrapped(f"That makes {odds.result}:"),
        table(outcomes, right=[1, 2], indent="  "),
        *(wrapped(note, hanging="  ") for note in odds.notes),
    ])  # fmt: skip


def odds_guide(scenario: Scenario, name: str) -> str:
    lines = [
        f"balancer odds {name} ATTACKER... --target TARGET [OPTIONS]",
        "",
        inspect.getdoc(Game(scenario.game).module("odds").odds) or "",
        "",
        wrapped(f"Unit types: {', '.join(scenario.kinds)}.", hanging="  "),
        "",
    ]
    for option, field in situation_fields(scenario).items():
        choices = "|".join(it for it in typing.get_args(field.annotation) if isinstance(it, str)) or "VALUE"
        default = f" By default, {field.default}." * (bool(field.default) and not field.is_required())
        lines += [f"  --{option}" + f" {choices}" * (not is_flag(field))]
        lines += [wrapped(f"{field.description or ''}{default}", " " * 6)]
    return "\n".join(lines)
