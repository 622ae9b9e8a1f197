"""The `check` command."""

from pathlib import Path
from typing import Annotated

import typer

import balancer
from balancer.cli import shared
from balancer.cli.shared import Cluster, FixedPlayers, Jobs, Json, Seed, Set, Skill, tell
from balancer.scenario.errors import InputError
from balancer.scenario.files import user_path, write_text

app = typer.Typer()


@app.command()
def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SCENARIO]...", help="By default those in the baseline, or at first all shipped."),
    ] = None,
    baseline: Annotated[Path, typer.Option("--baseline", metavar="FILE", help="The committed baseline.")] = Path(
        "balance-baseline.json"
    ),
    update: Annotated[bool, typer.Option("--update", help="Accept the scenarios as they are.")] = False,
    tolerance: Annotated[
        float | None, typer.Option("--tolerance", metavar="POINTS", help="[default: the baseline's, at first 2]")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option("--markdown", metavar="FILE.md", help="Write the findings for a pull request.")
    ] = None,
    games: Annotated[
        int | None, typer.Option("--games", metavar="N", help="The cap; with --update, how many to store.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    changes: Set = None,
    skill: Skill = None,
    fixed_players: FixedPlayers = False,
    as_json: Json = False,
) -> None:
    """Compare scenarios with a committed baseline, and exit with 1 if any has changed."""
    if markdown and markdown.suffix.lower() in (".toml", ".json"):
        raise InputError(f"--markdown {markdown}: name a file for the Markdown, such as balance.md.")
    asked = {"update": update, "tolerance": tolerance, "games": games, "retrain": not fixed_players}
    asked_of_all = {
        "seed": seed,
        "jobs": jobs,
        "changes": shared.changes_from(changes),
        "skill": shared.skill_from(skill),
    }
    outcome = balancer.check(names or [], baseline, **asked, **asked_of_all)
    tell(outcome, as_json)
    if markdown:
        write_text(user_path(markdown), outcome.to_markdown())
    if not outcome.passed:
        raise typer.Exit(shared.FOUND_A_CHANGE)
