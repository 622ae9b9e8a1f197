"""What `train` prints."""

from collections.abc import Iterator

from balancer.report.text import heading, provenance_line, table, wrapped
from balancer.studies.train import Training
from balancer.studies.training.files import Gain, StoredPlan, beside


def gain_words(gain: Gain) -> str:
    return f"{gain.gain:+.1f} ({gain.low:+.1f} to {gain.high:+.1f})"


def _plan_name(number: int, plan: StoredPlan) -> str:
    favourite = f", favouring {max(plan.buy, key=plan.buy.__getitem__)}" if len(plan.buy) > 1 else ""
    return f"plan {number} ({plan.chance:.0%}{favourite})"


def _matrices(training: Training) -> Iterator[str]:
    first, second = training.scenario.sides
    for number, (pair, matrix) in enumerate(zip(training.players.veterans, training.matrices, strict=False), 1):
        rows, columns = ([_plan_name(*plan) for plan in enumerate(pair[side], 1)] for side in (first, second))
        cells = [[name, *(f"{score:.0f}" for score in row)] for name, row in zip(rows, matrix, strict=True)]
        numbers = range(1, len(columns) + 1)
        yield f"\nTraining {number}: the score of {first}'s plans (rows) against {second}'s (columns)"
        yield table([["", *map(str, numbers)], *cells], right=numbers, indent="  ")
        yield wrapped(f"Columns: {'; '.join(columns)}.", "  ")


def training_text(training: Training) -> str:
    scenario, players = training.scenario, training.players
    stopped = "Interrupted. " * training.interrupted
    lines = [heading(scenario), f"{stopped}Trained {len(players.veterans)} veterans a side in {players.games:,} games."]
    if training.gains:
        rows = [["on fresh seeds", "score", "gain over the players it began with"]]
        rows += [[side, f"{training.scores[side]:.1f}", gain_words(gain)] for side, gain in training.gains.items()]
        lines += ["", table(rows, right=(1, 2)), *_matrices(training)]
    if players.exploitability:
        rows = [["gain when it alone is", "trained five times as long", "a master"]]
        rows += [[side, gain_words(it.retrained), gain_words(it.master)] for side, it in players.exploitability.items()]
        lines += ["", table(rows, right=(1, 2))]
    written = f"Wrote {beside(training.path)}. `balancer run {training.path}` plays with them."
    return "\n".join([*lines, "", f"{provenance_line(scenario)}.", wrapped(written)])
