"""`run` and `replay`."""

from balancer.games import load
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
) -> Results:
    """Play a scenario: 100,000 games, or `games`, or enough to know each score within `precision` points.

    `skill` is a level, or a level for each side. `forbid` maps a side to tactics that it may not use. After Ctrl-C
    the results hold the games played so far, and `interrupted` is true. Without `keep_rows` there is no `.games`,
    and memory does not grow with the number of games.
    """
    count, jobs = options.game_count(games, precision), options.checked_jobs(jobs)
    match = match_for(scenario, seed, skill, forbid, jobs=jobs, progress=progress)
    results = Results(match, keep_rows=keep_rows)
    try:
        with progress_bar(match.scenario.name, count, shown=progress) as advance:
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
    skill: Skill = "veteran",
    forbid: Forbid = None,
    explain: bool = False,
) -> Replay:
    """Game number `game` of the run with the same options. With `explain`, its events include the options weighed."""
    game = options.whole_number("game", game, 0, options.MAX_GAMES)
    return replay_of(match_for(scenario, seed, skill, forbid), game, explain=explain)
