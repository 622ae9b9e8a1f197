"""From a level of skill to the players who have it."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from balancer.games import Game
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, Player
from balancer.studies.options import Forbid, Skill, forbidden_by_side, skills_by_side
from balancer.studies.training.files import regular_plan
from balancer.studies.training.genome import Genome
from balancer.studies.training.veterans import regulars, veterans_for

TRAINED = ("veteran", "master")
MASTER_VARIATIONS = 6
MASTER_STEP = 0.15
MOST_SPARE_PLANS = 16


def master_of(scenario: Scenario, veteran: Player, colleagues: Sequence[Player]) -> Player:
    """He starts as the veteran does, and can turn to his colleagues' main plans, the regular's, or variations."""
    game, rng = Game(scenario.game), np.random.default_rng(0)
    others = [*(colleague.plans[0] for colleague in colleagues if colleague is not veteran), regular_plan(game)]
    others += [Genome(game, []).varied(veteran.plans[0], MASTER_STEP, rng) for _ in range(MASTER_VARIATIONS)]
    spare = [dataclasses.replace(plan, chance=0) for plan in others[-MOST_SPARE_PLANS:]]
    return Player("master", (*veteran.plans, *spare))


def at_skills(scenario: Scenario, veterans: Lineup, skills: Sequence[str]) -> Lineup:
    """The lineup with a skill for each side, where the trained levels build on these veterans."""

    def player(seat: int, veteran: Player) -> Player:
        if skills[seat] == "master":
            return master_of(scenario, veteran, [pair[seat] for pair in veterans])
        return veteran if skills[seat] == "veteran" else Player(skills[seat], regulars(scenario)[0][seat].plans)

    pairs = veterans if {*skills} & {*TRAINED} else veterans[:1]
    return [(player(0, first), player(1, second)) for first, second in pairs]


def lineup_for(
    scenario: Scenario,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    *,
    jobs: int | None = None,
    progress: bool = True,
    retrain: bool = False,
) -> Lineup:
    """With `retrain`, even veterans who fit the scenario get the brief training, so that a study's arms are equal."""
    skills, forbidden = skills_by_side(scenario, skill), forbidden_by_side(scenario, forbid)
    is_trained = {*skills} & {*TRAINED}
    base = veterans_for(scenario, retrain=retrain, jobs=jobs, progress=progress) if is_trained else regulars(scenario)
    return [
        (dataclasses.replace(first, forbidden=forbidden[0]), dataclasses.replace(second, forbidden=forbidden[1]))
        for first, second in at_skills(scenario, base, skills)
    ]
