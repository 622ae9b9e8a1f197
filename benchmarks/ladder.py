"""Trains the shipped players, and measures how far they can be trusted.

python benchmarks/ladder.py regulars [PREFIX…]    each game's regular.toml
python benchmarks/ladder.py veterans [PREFIX…]    each scenario's player file, going on from what it holds
python benchmarks/ladder.py table [PREFIX…]       the table in docs/ladder.md; probes players that have not been
"""

import argparse
import dataclasses
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import balancer
from balancer.games import Game
from balancer.scenario.aims import aims_of
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Match
from balancer.simulate.players import Lineup, Plan, Player
from balancer.simulate.progress import no_progress
from balancer.simulate.runner import simulate
from balancer.studies.ladder import at_skills, lineup_for
from balancer.studies.training import probes
from balancer.studies.training.files import Gain, PlayerFile, beside, write_players, write_regular
from balancer.studies.training.genome import Genome
from balancer.studies.training.measuring import gain_over, payoffs, with_seat
from balancer.studies.training.regular import trained_regular
from balancer.studies.training.veterans import stored_players

PAGE = Path(__file__).parents[1] / "docs" / "ladder.md"
RUNGS = ("random", "novice", "regular", "veteran")
GAMES = 2000
UNINFORMATIVE = 90
UNMEASURED = "not measured"
PLANTED = 10
PLANTED_SHARE = 0.1
"""Of the probe's games, for finding a planted weakness."""
NEEDED = 0.2
"""The stake from which a unit is taken to be named by the victory conditions."""


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def points(scenario: Scenario, lineup: Lineup, seat: int, games: int = GAMES) -> float:
    """A side's score, with stalls counted against it."""
    return 100 * float(payoffs(scenario, lineup, seat, games, 0, None, no_progress).mean())


def regulars(scenarios: list[Scenario], arguments: argparse.Namespace) -> Iterator[str]:
    for game in dict.fromkeys(scenario.game for scenario in scenarios):
        own = [scenario for scenario in scenarios if scenario.game == game]
        write_regular(Game(game), trained_regular(own, arguments.games))
        yield f"{game}: trained on {len(own)} scenarios"


def veterans(scenarios: list[Scenario], arguments: argparse.Namespace) -> Iterator[str]:
    for scenario in scenarios:
        started = time.perf_counter()
        training = balancer.train(scenario, arguments.games, out=scenario.path, fresh=arguments.fresh)
        gains = ", ".join(f"{side} {training.scores[side]} ({it.gain:+})" for side, it in training.gains.items())
        yield f"{scenario.name}: {gains}; {time.perf_counter() - started:.0f} s"


def _players(scenario: Scenario) -> PlayerFile:
    if players := stored_players(scenario):
        return players
    raise SystemExit(f"{scenario.name} has no veterans trained on its present data. Train them first.")


def _over_both_seats(scenario: Scenario, trained: Lineup, better: str, worse: str) -> float:
    seatings = ([better, worse], [worse, better])
    return sum(points(scenario, at_skills(scenario, trained, s), seat) for seat, s in enumerate(seatings)) / 2


def _gain_cell(gain: Gain) -> str:
    return f"{gain.gain:+z.0f}±{max(gain.high - gain.gain, gain.gain - gain.low):.0f}"


def _probe_cell(players: PlayerFile, probe: str) -> str:
    marked = [
        _gain_cell(getattr(it, probe)) + "†" * (not 100 - UNINFORMATIVE <= it.score <= UNINFORMATIVE)
        for it in players.exploitability.values()
    ]
    return " · ".join(marked) or UNMEASURED


def _weakened(scenario: Scenario, trained: Lineup, seat: int, rng: np.random.Generator) -> Lineup | None:
    """The side's veterans, with their weights pushed in a random direction until they score PLANTED points less."""
    genome, whole = Genome(Game(scenario.game), []), points(scenario, trained, seat)

    def pushed(direction: np.ndarray) -> Lineup:
        def plan_of(plan: Plan) -> Plan:
            return dataclasses.replace(
                plan, weights=genome.plan(np.clip(genome.vector(plan) + direction, 0, 1)).weights
            )

        weak = [Player("veteran", tuple(map(plan_of, pair[seat].plans))) for pair in trained]
        return with_seat(trained, seat, [(player, player) for player in weak])

    directions = (rng.normal(0, 0.3, len(genome.low)) for _ in range(20))
    direction = next((way for way in directions if points(scenario, pushed(way), seat) < whole - PLANTED), None)
    if direction is None:
        return None
    low, high = 0.0, 1.0
    for _ in range(7):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if points(scenario, pushed(middle * direction), seat) > whole - PLANTED else (low, middle)
        )
    return pushed(high * direction)


def _teeth(scenario: Scenario, players: PlayerFile, master_games: int) -> str:
    """The points planted in the stronger side, and what each probe then finds."""
    trained, rng = players.lineup(scenario.sides), np.random.default_rng(0)
    seat = int(points(scenario, trained, 0) < 50)
    if not (weak := _weakened(scenario, trained, seat, rng)):
        return "none takes"
    planted = points(scenario, trained, seat, 5 * GAMES) - points(scenario, weak, seat, 5 * GAMES)
    probe = probes.Probe(scenario, weak, seat, rng)
    _, retrained = probe.retrained(probe.exploiter(int(PLANTED_SHARE * probes.retraining_games(players))))
    return f"{planted:.0f}: {retrained.gain:+.0f} · {probe.master(master_games).gain:+.0f}"


def _regular_payoffs(scenario: Scenario, seat: int) -> np.ndarray:
    return payoffs(scenario, lineup_for(scenario, "regular"), seat, GAMES, 0, None, no_progress)


def _unopposed(scenario: Scenario, side: str) -> Scenario:
    """The enemy's units are gone if they can fight, but those that victory needs destroyed are just disarmed."""
    stakes = dict(zip(scenario.kinds, aims_of(scenario, side).destroy, strict=True))
    changes: dict[str, object] = {}
    for key, owner, _, group in scenario.spec.all_groups():
        if owner == side:
            continue
        stem = ".".join(map(str, key))
        changes[f"{stem}.budget"] = 0
        changes |= {f"{stem}.reinforcements": []} if getattr(group, "reinforcements", None) else {}
        for kind in (kind for kind in group.forces if scenario.spec.units[kind].firepower()):
            is_own, values = kind not in scenario.spec.fielded_kinds(side), scenario.spec.units[kind].as_written()
            if is_own and stakes[kind] >= NEEDED and "attack" in values:
                changes[f"units.{kind}.attack"] = 0
                changes |= {f"units.{kind}.second": "unset"} if "second" in values else {}
            else:
                changes |= {f"{stem}.forces.{kind}": 0} | ({f"{stem}.at.{kind}": []} if kind in group.at else {})
    return balancer.load(scenario, changes)


def _worst_further_unit(scenario: Scenario) -> str:
    """Among the listed types whose loss victory does not count."""
    gains = {}
    for seat, side in enumerate(scenario.sides):
        enemy, before = aims_of(scenario, scenario.spec.enemy_of(side)), _regular_payoffs(scenario, seat)
        for kind, count in scenario.spec.sides[side].forces.items():
            if not enemy.plays_for_points and enemy.destroy[scenario.kinds.index(kind)] < 0.5:
                more = balancer.load(scenario, {f"sides.{side}.forces.{kind}": count + 1})
                gains[f"({side} {kind})"] = gain_over(before, _regular_payoffs(more, seat))
    worst = min(gains, key=lambda name: gains[name].gain, default=None)
    return f"{_gain_cell(gains[worst])} {worst}" if worst else "losses count"


def _as_strangers(shipped: Scenario) -> list[str]:
    """Regulars on a new map, with two more turns."""
    changes: dict[str, object] = {"map": f"{shipped.spec.map.partition('/')[0]}/generated-4242"}
    scenario = balancer.load(shipped, changes | ({"turns": shipped.spec.turns + 2} if shipped.spec.turns else {}))
    side = scenario.spec.first if scenario.spec.first in scenario.sides else scenario.sides[0]
    alone = 100 * _regular_payoffs(_unopposed(scenario, side), scenario.sides.index(side)).mean()
    unfinished = 100 * balancer.run(scenario, GAMES, skill="regular").unfinished / GAMES
    return [f"{alone:.1f}", f"{unfinished:.1f}", _worst_further_unit(scenario)]


def _table_row(scenario: Scenario, master_games: int) -> str:
    players = _players(scenario)
    if master_games and not players.exploitability and scenario.path:
        players = probes.probed(scenario, players, master_games=master_games)
        write_players(beside(scenario.path), players)
    trained, first = players.lineup(scenario.sides), scenario.sides[0]
    steps = [("veteran", "random"), *zip(RUNGS[1:], RUNGS, strict=False)]
    over_random, *rungs = (f"{_over_both_seats(scenario, trained, *step):.0f}" for step in steps)
    sizes = dict.fromkeys(RUNGS, GAMES) | ({"master": master_games // 2} if master_games else {})
    equal = [simulate(Match(scenario, at_skills(scenario, trained, [skill] * 2)), n) for skill, n in sizes.items()]
    scores = " · ".join(f"{100 * results.score(first).value:.0f}" for results in equal)
    skills = [f"{players.games / 1e6:g}", over_random, " · ".join(rungs), f"{first}: {scores}"]
    probed = [_probe_cell(players, probe) for probe in ("retrained", "master")]
    teeth = _teeth(scenario, players, master_games) if master_games else UNMEASURED
    return row(scenario.name, *skills, *probed, teeth, *_as_strangers(scenario))


def table(scenarios: list[Scenario], arguments: argparse.Namespace) -> Iterator[str]:
    """Rewrites each scenario's row of the page as it is measured."""
    for scenario in scenarios:
        measured, lines = _table_row(scenario, arguments.master_games), PAGE.read_text(encoding="utf-8").splitlines()
        first = next(number for number, line in enumerate(lines) if line.startswith("|---")) + 1
        end = next(number for number, line in enumerate(lines) if number >= first and not line.startswith("|"))
        kept = [line for line in lines[first:end] if not line.startswith(row(scenario.name))]
        lines[first:end] = sorted([*kept, measured])
        PAGE.write_text("\n".join(lines) + "\n", encoding="utf-8")
        yield measured


def main() -> None:
    commands = {command.__name__: command for command in (regulars, veterans, table)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=commands)
    parser.add_argument("prefixes", nargs="*", default=[""])
    parser.add_argument("--games", type=int, default=1_000_000, help="for training a game or a scenario")
    parser.add_argument("--fresh", action="store_true", help="train veterans from the regular")
    parser.add_argument("--master-games", type=int, default=probes.MASTER_GAMES, help="0 leaves out the probes")
    arguments = parser.parse_args()
    shipped = [entry["name"] for entry in balancer.list_scenarios()]
    chosen = (
        [given] if given in shipped else [it for it in shipped if it.startswith(given)] for given in arguments.prefixes
    )
    names = [name for some in chosen for name in some]
    for line in commands[arguments.command](list(map(balancer.load, names)), arguments):
        print(line, flush=True)


if __name__ == "__main__":
    main()
