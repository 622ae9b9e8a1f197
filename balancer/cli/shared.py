"""Options that are spelled and mean the same in every command, and printing."""

import json
import re
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from balancer.scenario.errors import InputError
from balancer.scenario.layers import parse_value

if TYPE_CHECKING:
    from balancer.scenario.scenario import Scenario

FOUND_A_CHANGE = 1
BAD_INPUT = 2
INTERRUPTED = 130

Name = Annotated[str, typer.Argument(metavar="SCENARIO", help="A shipped scenario's name, or a file's path.")]
Names = Annotated[list[str], typer.Argument(metavar="SCENARIO...", help="Shipped scenarios' names, or files' paths.")]
Games = Annotated[int | None, typer.Option("--games", metavar="N", help="How many games to play.")]
Precision = Annotated[
    float | None, typer.Option("--precision", metavar="POINTS", help="Play enough to know each score this closely.")
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same games.")]
Jobs = Annotated[int | None, typer.Option("--jobs", metavar="N", help="How many cores to use.  [default: all]")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a key of the scenario; `show` lists them."),
]
Skill = Annotated[
    list[str] | None,
    typer.Option("--skill", metavar="[SIDE=]LEVEL", help="random, novice, regular, veteran (the default) or master."),
]
Forbid = Annotated[list[str] | None, typer.Option("--forbid", metavar="SIDE=TACTIC", help="Deny a side a tactic.")]
FixedPlayers = Annotated[bool, typer.Option("--fixed-players", help="Do not retrain the veterans for a change.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _join_cluster(context: typer.Context, address: str | None) -> None:
    if address is not None:
        from balancer.simulate.cluster import on_cluster

        context.with_resource(on_cluster(address))


Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", callback=_join_cluster, help="Play on this Dask scheduler's workers."),
]
"""A command has only to list this parameter: it takes effect by itself, until the command ends."""

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: object, *, error: bool = False) -> None:
    """Print. A name from a user's file cannot steer the terminal."""
    print(
        CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", str(text)), file=sys.stderr if error else None, flush=True
    )


def say_json(data: Any) -> None:
    say(json.dumps(data))


def tell(result: Any, as_json: bool) -> None:
    """Print a result, and leave if Ctrl-C cut it short."""
    if as_json:
        say_json(result.to_dict())
    else:
        say(result)
    if result.interrupted:
        raise typer.Exit(INTERRUPTED)


def pairs(option: str, form: str, texts: list[str] | None) -> list[tuple[str, str]]:
    for text in texts or []:
        if "=" not in text:
            raise InputError(f"--{option} {text}: write it as --{option} {form}, with no space around the =.")
    return [(key.strip(), value) for key, _, value in (text.partition("=") for text in texts or [])]


def changes_from(texts: list[str] | None) -> dict[str, Any]:
    return {key: parse_value(value) for key, value in pairs("set", "KEY=VALUE", texts)}


def skill_from(texts: list[str] | None) -> dict[str, str]:
    return {side or "*": level.lower() for side, _, level in (text.rpartition("=") for text in texts or [])}


def forbid_from(texts: list[str] | None) -> dict[str, str | list[str]]:
    named = pairs("forbid", "SIDE=TACTIC", texts)
    return {side: [tactic for owner, tactic in named if owner == side] for side, _ in named}


def loaded(name: str, texts: list[str] | None) -> "Scenario":
    from balancer.games import load

    return load(name, changes_from(texts))
