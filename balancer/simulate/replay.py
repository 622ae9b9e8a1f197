"""One game played again with its log switched on, by the same compiled code that plays in bulk."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from balancer.games import Game
from balancer.games.narration import Told
from balancer.scenario.files import user_path
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Chunk, Match, play_batch, tables_for

FIRST_LOG_LENGTH = 4096


def logged(match: Match, game: int, *, explain: bool = False) -> tuple[Chunk, np.ndarray]:
    """A game's row, and its log as the kernel's records."""
    tables, length = tables_for(match.scenario), FIRST_LOG_LENGTH
    while True:
        log = np.zeros(length, tables.log.dtype)
        logging = dataclasses.replace(tables, log=log, explain=explain)
        numbers, seats = np.array([game]), match.seats(game, 1)
        chunk, state = play_batch(match.scenario, match.players, match.seed, numbers, seats, logging)
        if state.logged <= length:
            return chunk, log[: state.logged]
        length = int(state.logged)


@dataclass(frozen=True, repr=False)
class Replay:
    """Made by `balancer.replay`. `print` it for the text log."""

    scenario: Scenario
    seed: int
    game: int
    skills: dict[str, str]
    forbidden: dict[str, list[str]]
    winner: str
    level: str
    turns: int
    events: list[Told]

    def to_dict(self) -> dict[str, Any]:
        """The object that `replay --json` prints."""
        about = {"scenario": self.scenario.name, "provenance": self.scenario.spec.provenance.parts()}
        return vars(self) | about | {"changes": self.scenario.changes}

    def __repr__(self) -> str:
        return f"<Replay of game {self.game} of {self.scenario.label}: {self.level}>"

    def __str__(self) -> str:
        from balancer.report.story import story

        return story(self)

    def _repr_html_(self) -> str:
        from balancer.report.display import replay_html

        return replay_html(self)

    def write(self, path: str | Path) -> None:
        """As one HTML file that steps through the game on its map."""
        from balancer.report.pages import write_replay

        write_replay(self, user_path(path))


def replay_of(match: Match, game: int, *, explain: bool = False) -> Replay:
    scenario = match.scenario
    chunk, log = logged(match, game, explain=explain)
    (row,), players = chunk.rows, dict(zip(scenario.sides, match.lineup[0], strict=True))
    return Replay(
        scenario=scenario,
        seed=match.seed,
        game=game,
        skills={side: player.skill for side, player in players.items()},
        forbidden={side: list(player.forbidden) for side, player in players.items() if player.forbidden},
        winner=scenario.winners[row["winner"]],
        level=[*scenario.levels, "unfinished"][row["level"]],
        turns=int(row["turns"]),
        events=Game(scenario.game).module("narrator").Narrator(scenario).read(log),
    )
