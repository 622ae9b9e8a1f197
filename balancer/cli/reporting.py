"""The `report` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from balancer.cli import shared
from balancer.cli.shared import Forbid, Games, Jobs, Json, Precision, Seed, Set, Skill, say
from balancer.scenario.errors import InputError
from balancer.scenario.layers import parse_value

app = typer.Typer()


def _record_from(texts: list[str] | None) -> dict[str, Any] | None:
    entries = shared.pairs(
        "played", "SIDE=WINS,SIDE=WINS", [it for text in texts or [] for it in text.split(",") if it.strip()]
    )
    if len(dict(entries)) < len(entries):
        raise InputError("--played: name each side once.")
    return {name: parse_value(count) for name, count in entries} if texts else None


@app.command()
def report(
    names: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="Scenarios' names or paths, or stored runs' folders.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE_OR_DIR", help="A .html or .md file, or a folder.  [default: this one]")
    ] = None,
    format_: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help="For a folder: html (the default) or markdown.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Play fewer games, and look for no fixes.")] = False,
    thorough: Annotated[bool, typer.Option("--thorough", help="Retrain for every variant, and play masters.")] = False,
    played: Annotated[
        list[str] | None, typer.Option(metavar="SIDE=WINS,...", help="A record from real play: how likely is it?")
    ] = None,
    games: Games = None,
    precision: Precision = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: shared.Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    as_json: Json = False,
) -> None:
    """Write a balance report on each scenario: is it fair, why, and what to change."""
    from balancer.report import making

    if quick and thorough:
        raise InputError("give --quick or --thorough, not both.")
    out = out or (None if as_json else Path())
    depth = "quick" if quick else "thorough" if thorough else "standard"
    reports = making.report(
        names, out, games=games, precision=precision, depth=depth,
        played=_record_from(played), format=format_, changes=shared.changes_from(changes), seed=seed, jobs=jobs,
        skill=shared.skill_from(skill), forbid=shared.forbid_from(forbid),
    )  # fmt: skip
    for it in reports:
        if as_json:
            shared.say_json(it.to_dict())
        else:
            say(f"{it.scenario.label}: {it}")
    if out:
        pages, index = making.layout_of(out, [it.scenario for it in reports], format_)
        say(f"Wrote {index or pages[0]}.", error=True)
