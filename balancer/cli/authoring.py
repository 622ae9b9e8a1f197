"""Commands for writing a scenario and looking up its odds. None of them plays a game."""

import json
from pathlib import Path
from typing import Annotated

import typer

import balancer
from balancer.cli import shared
from balancer.cli.shared import Force, Json, Set, say, say_json
from balancer.scenario.json_text import laid_out

app = typer.Typer()


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The scenario file to write.")],
    source: Annotated[str, typer.Option("--from", metavar="SCENARIO", help="The scenario to start from.")],
    copy_map: Annotated[bool, typer.Option("--copy-map", help="Write its map beside it too, to edit.")] = False,
    changes: Set = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a commented scenario file of your own, which runs as it is."""
    written = balancer.new(file, shared.loaded(source, changes), copy_map=copy_map, overwrite=force)
    if as_json:
        say_json({"files": [str(path) for path in written]})
    else:
        say("\n".join([*(f"Wrote {path}" for path in written), f"Edit it, then try: balancer run {file}"]))


@app.command()
def schema(
    game: Annotated[str, typer.Argument(metavar="GAME", help='A game, or "map" for map files.')], as_json: Json = False
) -> None:
    """Print the JSON Schema by which editors complete a file's keys."""
    keys = balancer.json_schema(game)
    say(json.dumps(keys) if as_json else laid_out(keys))


@app.command(context_settings={"ignore_unknown_options": True})
def odds(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game, a family such as gev, or a scenario.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ATTACKER]... [--OPTION VALUE]...", help="`balancer odds GAME` lists them."),
    ] = None,
    target: Annotated[str | None, typer.Option("--target", metavar="TARGET", help="What is attacked.")] = None,
    changes: Set = None,
    as_json: Json = False,
) -> None:
    """Give the exact chances of one attack, with each modifier."""
    from balancer.report.odds import odds_guide
    from balancer.studies.odds import rules_for, split_words

    scenario = rules_for(game, shared.changes_from(changes))
    if not words and target is None:
        say(odds_guide(scenario, game))
        return
    attackers, situation = split_words(scenario, words or [])
    chances = balancer.odds(scenario, attackers, target, **situation)
    if as_json:
        say_json(chances.to_dict())
    else:
        say(chances)
