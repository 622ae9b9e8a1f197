"""Commands that ask what a change would do."""

from pathlib import Path
from typing import Annotated, Any

import typer

import balancer
from balancer.cli import shared
from balancer.cli.shared import (
    Cluster,
    FixedPlayers,
    Forbid,
    Games,
    Jobs,
    Json,
    Name,
    Precision,
    Seed,
    Set,
    Skill,
    tell,
)
from balancer.scenario.errors import InputError
from balancer.scenario.files import user_path
from balancer.scenario.layers import parse_value

app = typer.Typer()

Vary = Annotated[
    list[str] | None,
    typer.Option("--vary", metavar="KEY=VALUES", help="A key and its values: 1..8, 10..30:5 or a,b."),
]


def _terms(seed: int, jobs: int | None, skill: list[str] | None, forbid: list[str] | None) -> dict[str, Any]:
    return {"seed": seed, "jobs": jobs, "skill": shared.skill_from(skill), "forbid": shared.forbid_from(forbid)}


def _vary_from(texts: list[str] | None) -> dict[str, str]:
    vary: dict[str, str] = {}
    for key, values in shared.pairs("vary", "KEY=VALUES", texts):
        if key in vary:
            raise InputError(f"--vary {key} is given twice. List all its values at once, as in 1..3,8.")
        vary[key] = values
    return vary


@app.command()
def compare(
    name: Name,
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="The variant, if not made by --set.")] = None,
    games: Games = None,
    precision: Precision = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    fixed_players: FixedPlayers = False,
    as_json: Json = False,
) -> None:
    """Play two variants on the same seeds, and say what moved. --set changes the second."""
    asked = {"changes": shared.changes_from(changes), "precision": precision, "retrain": not fixed_players}
    tell(balancer.compare(name, other, games, **asked, **_terms(seed, jobs, skill, forbid)), as_json)


@app.command()
def sweep(
    name: Name,
    vary: Vary = None,
    games: Games = None,
    precision: Precision = None,
    retrain: Annotated[
        str, typer.Option("--retrain", metavar="WHERE", help="Retrain veterans at: crossings, all or none.")
    ] = "crossings",
    side: Annotated[str | None, typer.Option("--side", metavar="SIDE", help="Whose score to give.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE.png", help="Also draw it: a curve, a heat map or bars.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    as_json: Json = False,
) -> None:
    """Give the score over one or two keys. With no --vary, give the worth of one more or fewer of each unit."""
    asked = {"precision": precision, "retrain": retrain, "side": side} | _terms(seed, jobs, skill, forbid)
    if out:
        from balancer.report import canvas, plots

        canvas.picture_path(out)
    swept = balancer.sweep(shared.loaded(name, changes), _vary_from(vary), games, **asked)
    if out:
        canvas.save((plots.sweep if vary else plots.worth)(swept, canvas.blank_axes()), out)
    tell(swept, as_json)


@app.command()
def tactics(
    name: Name,
    games: Games = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    as_json: Json = False,
) -> None:
    """Measure what each tactic is worth to each side, by denying it."""
    tell(balancer.tactics(shared.loaded(name, changes), games, **_terms(seed, jobs, skill, forbid)), as_json)


@app.command()
def solve(
    name: Name,
    vary: Vary = None,
    target: Annotated[
        str, typer.Option("--target", metavar="[SIDE=]PERCENT", help="The score wanted, by default the first side's.")
    ] = "50",
    within: Annotated[float, typer.Option("--within", metavar="POINTS", help="How near is near enough.")] = 3,
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write the best fix as a scenario.")] = None,
    force: shared.Force = False,
    games: Games = None,
    precision: Precision = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    forbid: Forbid = None,
    fixed_players: FixedPlayers = False,
    as_json: Json = False,
) -> None:
    """Find the smallest changes that balance a scenario."""
    from balancer.studies.authoring import check_variant_path

    scenario = shared.loaded(name, changes)
    if out:
        check_variant_path(user_path(out), scenario, overwrite=force)
    side, _, text = target.rpartition("=")
    score = parse_value(text.strip().removesuffix("%"))
    asked = {"target": {side: score} if side else score, "within": within, "confirm": not fixed_players}
    solution = balancer.solve(
        scenario, _vary_from(vary), games, precision=precision, **asked, **_terms(seed, jobs, skill, forbid)
    )
    tell(solution, as_json)
    if out and solution.solved:
        solution.write(out, overwrite=force)
    if out:
        shared.say(f"Wrote {out}." if solution.solved else f"No fix was found, so {out} was not written.", error=True)
