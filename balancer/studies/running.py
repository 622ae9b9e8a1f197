"""`run` and `replay`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from balancer.games import load
from balancer.scenario.files import user_path
from balancer.simulate.engine import Match
from balancer.simulate.progress import progress_bar
from balancer.simulate.replay import Replay, replay_of
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.simulate.workers import warm_up
from balancer.studies import options
from balancer.studies.ladder import lineup_for
from balancer.studies.options import Forbid, Named, Skill


def match_for(
    scenario: Named, seed: int, skill: Skill, forbid: Forbid = None, *, jobs: int | None = None, progress: bool = True
) -> Match:
    """A match that is ready to play: its options checked, its players found and its rules compiled."""
    scenario, seed = load(scenario), options.checked_seed(seed)
    match = Match(scenario, lineup_for(scenario, skill, forbid, jobs=jobs, progress=progress), seed)
    warm_up(match)
    return match


@contextlib.contextmanager
def _recording(
    folder: Path, games: int, scenario: Named, seed: int, skill: Skill, forbid: Forbid, jobs: int | None, progress: bool
) -> Iterator[Results]:
    """Results that are written to the folder as they grow. They start with its games, and keep to its players."""
    from balancer.simulate.recording import Recording, claimed

    scenario, seed = load(scenario), options.checked_seed(seed)
    skills, forbidden = options.skills_by_side(scenario, skill), options.forbidden_by_side(scenario, forbid)
    with claimed(folder) as stored:
        if stored:
            match = stored.continued(scenario, seed, skills, forbidden)
        else:
            match = match_for(scenario, seed, skill, forbid, jobs=jobs, progress=progress)
        with contextlib.closing(Recording(folder, match, games)) as recording:
            yield recording


def run(
    scenario: Named,
    games: int | None = None,
    *,
    precision: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    progress: bool = True,
    keep_rows: bool = True,
    out: str | Path | None = None,
) -> Results:
    """Play a scenario: 100,000 games, or `games`, or enough to know each score within `precision` points.

    `skill` is a level, or a level for each side. `forbid` maps a side to tactics that it may not use. After Ctrl-C
    the results hold the games played so far, and `interrupted` is true. Without `keep_rows` there is no `.games`,
    and memory does not grow with the number of games. With `out`, the games are stored in that folder rather than
    in memory, and any that it holds already are not played again.
    """
    count, jobs = options.game_count(games, precision), options.checked_jobs(jobs)
    gathering: contextlib.AbstractContextManager[Results]
    if out is None:
        match = match_for(scenario, seed, skill, forbid, jobs=jobs, progress=progress)
        gathering = contextlib.nullcontext(Results(match, keep_rows=keep_rows))
    else:
        gathering = _recording(user_path(out), count, scenario, seed, skill, forbid, jobs, progress)
    with gathering as results:
        try:
            with progress_bar(results.scenario.name, count - results.count, shown=progress) as advance:
                play_on(results, count, jobs, advance)
        except KeyboardInterrupt:
            if not results.count:
                raise
            results.interrupted = True
    return results


def replay(
    scenario: Named,
    game: int = 0,
    *,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    explain: bool = False,
) -> Replay:
    """Game number `game` of the run with the same options. With `explain`, its events include the options weighed."""
    game = options.whole_number("game", game, 0, options.MAX_GAMES)
    return replay_of(match_for(scenario, seed, skill, forbid, jobs=options.checked_jobs(jobs)), game, explain=explain)
