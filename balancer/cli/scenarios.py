"""Commands that read scenarios without playing them."""

from pathlib import Path
from typing import Annotated

import typer

import balancer
from balancer.cli.shared import Json, Name, Set, loaded, say, say_json
from balancer.report.text import table

app = typer.Typer()


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List the shipped scenarios."""
    entries = balancer.list_scenarios()
    if as_json:
        say_json(entries)
        return
    parts = ("forces", "victory", "map")
    rows = [[it["name"], ", ".join(it["sides"]), *(it["provenance"][part] for part in parts)] for it in entries]
    say(table([["scenario", "sides", *parts], *rows]))


@app.command()
def show(
    name: Name,
    changes: Set = None,
    keys: Annotated[bool, typer.Option("--keys", help="List every key and its value.")] = False,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE.png", help="Also draw the map, with every hex numbered.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Read a scenario back in English, with its keys."""
    scenario = loaded(name, changes)
    text = balancer.show(scenario, keys=keys, out=out)
    if as_json:
        say_json(scenario.spec.as_written())
    else:
        say(text)
