"""From a level of skill to the players who have it."""

from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, Player
from balancer.studies.options import Forbid, Skill, forbidden_by_side, skills_by_side


def lineup_for(
    scenario: Scenario,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    *,
    jobs: int | None = None,
    progress: bool = True,
    retrain: bool = False,
) -> Lineup:
    seats = zip(skills_by_side(scenario, skill), forbidden_by_side(scenario, forbid), strict=True)
    first, second = (Player(level, forbidden=forbidden) for level, forbidden in seats)
    return [(first, second)]
