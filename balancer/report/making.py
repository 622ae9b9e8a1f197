"""`report`: from scenarios or stored runs to pages on disk."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from balancer.games import load
from balancer.report.files import check_writable, pictures_folder
from balancer.scenario.errors import InputError, unknown
from balancer.scenario.files import file_names, shipped_scenarios, user_path
from balancer.scenario.scenario import Scenario
from balancer.simulate.results import Results
from balancer.simulate.stored import StoredResults, read, runs_in
from balancer.studies import options
from balancer.studies.findings import DEPTHS, STANDARD, Report, investigate
from balancer.studies.options import Forbid, Named, Skill
from balancer.studies.record import checked_record
from balancer.studies.running import run

Source = Named | Results
"""A scenario, a run that has been played, or the folder of a stored one."""
FORMATS = {"html": ".html", "markdown": ".md"}


class Layout(NamedTuple):
    pages: list[Path]
    index_page: Path | None


def scenario_of(subject: Scenario | Results) -> Scenario:
    return subject.scenario if isinstance(subject, Results) else subject


def subjects_of(sources: Sequence[Source], changes: Mapping[str, Any] | None) -> list[Scenario | Results]:
    subjects: list[Scenario | Results] = []
    for source in sources:
        folders = runs_in(source) if isinstance(source, str | Path) and source not in shipped_scenarios() else []
        subjects += [source] if isinstance(source, Results) else [*map(read, folders)] or [load(source, changes)]
    for results in (it for it in subjects if isinstance(it, Results)):
        name = results.scenario.label
        if not results.replayable:
            raise InputError(f"the rules have changed since this run of {name} was stored. Report on {name} afresh.")
        if results.chunks is None and not isinstance(results, StoredResults):
            raise InputError(f"a report needs the rows of this run of {name}. Play it without keep_rows=False.")
        if not results.count:
            raise InputError(f"this run of {name} holds no games.")
    if not subjects:
        raise InputError("name at least one scenario.")
    return subjects


def layout_of(out: str | Path, scenarios: list[Scenario], format: str | None) -> Layout:
    """A file is the page, or with several scenarios their index. Anything else is a folder for them all."""
    if format not in (None, *FORMATS):
        raise InputError(f"--format: {unknown('format', str(format), FORMATS)}")
    path, several = user_path(out), len(scenarios) > 1
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    is_file = suffix in FORMATS.values() and not path.is_dir()
    if is_file and format and FORMATS[format] != suffix:
        raise InputError(f"--out {out} does not go with --format {format}. Leave out --format, or rename the file.")
    if not is_file and not path.is_dir() and (path.exists() or suffix in (".pdf", ".png", ".txt", ".json", ".csv")):
        raise InputError(f"--out {out}: give a folder, or a file whose name ends in .html or .md.")
    suffix = suffix if is_file else FORMATS[format or "html"]
    names = file_names((scenario.name for scenario in scenarios), taken=("index", "readme"))
    pages = [(pictures_folder(path) if is_file else path) / (name + suffix) for name in names]
    if is_file:
        return Layout(pages, path) if several else Layout([path], None)
    return Layout(pages, path / f"index{suffix}" if several else None)


def _check_options(subjects: list[Scenario | Results], skill: Skill, forbid: Forbid, *others: Any) -> None:
    for subject in subjects:
        skills = options.skills_by_side(scenario_of(subject), skill)
        is_restricted = any(options.forbidden_by_side(scenario_of(subject), forbid))
        if isinstance(subject, Results) and (set(skills) != {"veteran"} or is_restricted or any(others)):
            raise InputError(
                "a run that has been played keeps its own games, seed, players and scenario. Leave out --games, "
                "--precision, --seed, --skill, --forbid and --set, or name the scenario instead."
            )


def report(
    scenario: Source | Sequence[Source],
    out: str | Path | None = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    depth: str = STANDARD,
    played: Mapping[str, int] | None = None,
    format: str | None = None,
    changes: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    progress: bool = True,
) -> Any:
    """Measure a scenario's balance, and return a Report; given a list, return a list of them.

    In place of a scenario it takes Results or a stored run's folder, and builds on those games. `out` is a file
    (.html or .md) or a folder, in which `format` chooses "html" or "markdown". `depth` is "quick", "standard" or
    "thorough". `games` is the size of the main run, and no other part plays more. `played` is a record from real
    play, as in {"attacker": 5, "defender": 1, "draw": 0}.
    """
    if depth not in DEPTHS:
        raise InputError(unknown("depth", str(depth), DEPTHS))
    is_list = isinstance(scenario, Sequence) and not isinstance(scenario, str)
    subjects = subjects_of(scenario if is_list else [scenario], changes)  # type: ignore[arg-type, list-item]
    scenarios = [*map(scenario_of, subjects)]
    if len(subjects) > 1 and not is_list:
        raise InputError(f"{scenario} holds {len(subjects)} runs. Give it in a list, to get a list of reports.")
    count, jobs = options.game_count(games, precision, DEPTHS[depth].games), options.checked_jobs(jobs)
    _check_options(subjects, skill, forbid, games, precision, seed, changes)
    records = [{} if played is None else checked_record(it, played) for it in scenarios]
    pages, index = Layout([], None) if out is None else layout_of(out, scenarios, format)
    for path in [*pages, *filter(None, [index])]:
        check_writable(path, named_by_user=path == user_path(out or ""))
    reports: list[Report] = []
    for subject, record, path in itertools.zip_longest(subjects, records, pages):
        if isinstance(subject, Scenario):
            subject = run(subject, count, seed=seed, jobs=jobs, skill=skill, forbid=forbid, progress=progress)
            if subject.interrupted:
                raise KeyboardInterrupt
        reports.append(investigate(subject, DEPTHS[depth], record, jobs, progress))
        if path:
            reports[-1].write(path)
    if index:
        from balancer.report.pages.index import index_page

        index_page(reports, [page.relative_to(index.parent).as_posix() for page in pages]).write(index)
    return reports if is_list else reports[0]
