"""Commands that play a scenario as it stands."""

from pathlib import Path
from typing import Annotated

import typer

import balancer
from balancer.cli import shared
from balancer.cli.shared import Forbid, Games, Jobs, Json, Name, Names, Precision, Seed, Set, Skill, say, say_json
from balancer.scenario.errors import InputError
from balancer.scenario.files import user_path

CSV = "games.csv"

app = typer.Typer()


@app.command()
def run(
    names: Names,
    games: Games = None,
    precision: Precision = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: shared.Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Store the games here, or go on with those stored.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help=f"With --out, also write them to {CSV} there.")] = False,
    as_json: Json = False,
) -> None:
    """Play scenarios, 100,000 times unless told, and give a verdict."""
    from balancer.simulate.stored import folders_for

    if csv and out is None:
        raise InputError(f"--csv writes {CSV} in the run's folder. Name one with --out DIR.")
    scenarios = [shared.loaded(name, changes) for name in names]
    players = {"skill": shared.skill_from(skill), "forbid": shared.forbid_from(forbid)}
    folders = folders_for(user_path(out), scenarios) if out else [None] * len(scenarios)
    for position, (scenario, folder) in enumerate(zip(scenarios, folders, strict=True)):
        results = balancer.run(
            scenario, games, precision=precision, seed=seed, jobs=jobs, keep_rows=False, out=folder, **players
        )
        if as_json:
            say_json(results.to_dict())
        else:
            say("\n" * (position > 0) + str(results))
        if results.interrupted:
            if folder:
                say(f"{folder} holds {results.count:,} games. The same command will go on from there.", error=True)
            raise typer.Exit(shared.INTERRUPTED)
        if csv and folder:
            results.to_csv(folder / CSV)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `run --out` wrote.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE.csv", help="The file to write.")],
    force: shared.Force = False,
) -> None:
    """Write a stored run's games as CSV, a row for each."""
    results = balancer.read(folder)
    results.to_csv(out, overwrite=force)
    say(f"Wrote {results.count:,} games to {out}.", error=True)


@app.command()
def replay(
    name: Name,
    game: Annotated[int, typer.Option("--game", metavar="K", help="Which game of the run, from 0.")] = 0,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: shared.Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each decision's best options and why.")] = False,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE.html", help="Write a page that shows it on the map.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Tell one game of a run, step by step."""
    players = {"skill": shared.skill_from(skill), "forbid": shared.forbid_from(forbid)}
    played = balancer.replay(shared.loaded(name, changes), game, seed=seed, jobs=jobs, explain=explain, **players)
    if out:
        played.write(out)
        say(f"Wrote {out}.", error=True)
    if as_json:
        say_json(played.to_dict())
    elif not out:
        say(played)
