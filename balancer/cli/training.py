"""The `train` command."""

from pathlib import Path
from typing import Annotated

import typer

import balancer
from balancer.cli import shared
from balancer.cli.shared import Jobs, Json, Name, Seed, Set

app = typer.Typer()


@app.command()
def train(
    name: Name,
    games: Annotated[int | None, typer.Option("--games", metavar="N", help="In all.  [default: 3,000,000]")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: shared.Cluster = None,
    changes: Set = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.toml", help="For a shipped or changed scenario: the file to write the players beside."
        ),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from the regular, not the nearest veterans.")] = False,
    probe: Annotated[bool, typer.Option("--probe", help="Then measure how far each side can be exploited.")] = False,
    as_json: Json = False,
) -> None:
    """Train veterans for a scenario, and write them beside it."""
    training = balancer.train(
        shared.loaded(name, changes), games, seed=seed, jobs=jobs, out=out, fresh=fresh, probe=probe
    )
    shared.tell(training, as_json)
