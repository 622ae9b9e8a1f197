"""`odds`: the exact chances of one attack, from a game's own tables."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic.fields import FieldInfo

from balancer.games import Game, layers_of, load
from balancer.games.odds import Odds
from balancer.scenario.errors import BadKey, InputError, unknown
from balancer.scenario.files import shipped_scenarios
from balancer.scenario.layers import leaves, parse_value, stacked
from balancer.scenario.model import validated
from balancer.scenario.scenario import Scenario
from balancer.studies.options import Named

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Chances(Odds):
    """Made by `balancer.odds`. The `outcomes` are exact fractions."""

    def _rows(self) -> list[dict[str, Any]]:
        return [{"outcome": name, "chance": float(it), "fraction": str(it)} for name, it in self.outcomes.items()]

    @property
    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._rows())

    def to_dict(self) -> dict[str, Any]:
        """The object that `odds --json` prints."""
        modifiers = [{"name": name, "value": value} for name, value in self.modifiers]
        return vars(self) | {"modifiers": modifiers, "outcomes": self._rows()}

    def __str__(self) -> str:
        from balancer.report.odds import odds_text

        return odds_text(self)

    __repr__ = __str__


def rules_for(game: Named, changes: Mapping[str, Any] | None = None) -> Scenario:
    """A scenario, or for a game or a family, the shipped scenario of it that has the fewest rules of its own."""
    shipped = shipped_scenarios()
    if kin := [name for name in shipped if name.partition("/")[0] == game]:
        return load(min(kin, key=_own_rules), changes)
    if isinstance(game, str) and game.replace("-", "").isalnum():
        families = dict.fromkeys(name.partition("/")[0] for name in shipped)
        raise InputError(f"{unknown('game', game, families)} A scenario's name or path will do too.")
    return load(game, changes)


def _own_rules(name: str) -> int:
    rules, *files = layers_of(name)[1]
    return len(list(leaves(stacked(files, only=tuple(rules.data)))))


def situation_fields(scenario: Scenario) -> dict[str, FieldInfo]:
    """The game's options, as the command spells them."""
    fields = Game(scenario.game).module("odds").Situation.model_fields
    return {field.alias or name: field for name, field in fields.items()}


def _admits(annotation: Any, kind: type) -> bool:
    parts = typing.get_args(annotation)
    return kind in (annotation, typing.get_origin(annotation)) or any(_admits(part, kind) for part in parts)


def is_flag(field: FieldInfo) -> bool:
    return _admits(field.annotation, bool)


def _value(field: FieldInfo, text: str) -> Any:
    def one(part: str) -> Any:
        return part.strip() if _admits(field.annotation, str) else parse_value(part)

    return [one(part) for part in text.split(",")] if _admits(field.annotation, list) else one(text)


def split_words(scenario: Scenario, words: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
    """A command line's attackers, and its --OPTION VALUE, --FLAG and --no-FLAG."""
    fields, attackers, situation, rest = situation_fields(scenario), [], dict[str, Any](), iter(words)
    for word in rest:
        name, has_value, text = word.removeprefix("--").partition("=")
        plain = name if name in fields else name.removeprefix("no-")
        if not word.startswith("--"):
            attackers.append(word)
        elif plain in fields and is_flag(fields[plain]) and not has_value:
            situation[plain] = plain == name
        elif name not in fields:
            raise InputError(f"--{name}: {unknown('option', name, [*fields, 'target'])}")
        elif text := text or next(rest, ""):
            situation[name] = _value(fields[name], text)
        else:
            raise InputError(f"--{name} needs a value. {fields[name].description or ''}")
    return attackers, situation


def odds(
    game: Named,
    attackers: str | Sequence[str],
    target: str | None,
    *,
    changes: Mapping[str, Any] | None = None,
    **situation: Any,
) -> Chances:
    """The exact chances of one attack under the rules of a game, a family or a scenario.

    The further keywords are the game's own, such as the terrain; the command `balancer odds GAME` lists them.
    """
    scenario, attackers = rules_for(game, changes), [attackers] if isinstance(attackers, str) else list(attackers)
    if not attackers or not target:
        raise InputError("name one or more attackers and the target: odds GAME ATTACKER... --target TARGET.")
    module = Game(scenario.game).module("odds")
    options = {name.rstrip("_").replace("_", "-"): value for name, value in situation.items()}
    try:
        validated(module.Situation, options)
        return Chances(**vars(module.odds(scenario, attackers, target, options)))
    except BadKey as error:
        raise InputError(f"{'--' * bool(error.key)}{error}") from None
