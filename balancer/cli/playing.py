"""Commands that play a scenario as it stands."""

from typing import Annotated

import typer

import balancer
from balancer.cli import shared
from balancer.cli.shared import Forbid, Games, Jobs, Json, Name, Names, Precision, Seed, Set, Skill, say, say_json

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
    as_json: Json = False,
) -> None:
    """Play scenarios, 100,000 times unless told, and give a verdict."""
    scenarios = [shared.loaded(name, changes) for name in names]
    players = {"skill": shared.skill_from(skill), "forbid": shared.forbid_from(forbid)}
    for position, scenario in enumerate(scenarios):
        results = balancer.run(scenario, games, precision=precision, seed=seed, jobs=jobs, keep_rows=False, **players)
        if as_json:
            say_json(results.to_dict())
        else:
            say("\n" * (position > 0) + str(results))
        if results.interrupted:
            raise typer.Exit(shared.INTERRUPTED)


@app.command()
def replay(
    name: Name,
    game: Annotated[int, typer.Option("--game", metavar="K", help="Which game of the run, from 0.")] = 0,
    seed: Seed = 0,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each decision's best options and why.")] = False,
    as_json: Json = False,
) -> None:
    """Tell one game of a run, step by step."""
    players = {"skill": shared.skill_from(skill), "forbid": shared.forbid_from(forbid)}
    played = balancer.replay(shared.loaded(name, changes), game, seed=seed, explain=explain, **players)
    if as_json:
        say_json(played.to_dict())
    else:
        say(played)
