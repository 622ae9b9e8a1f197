"""Games and decisions a second in every scenario, beside OpenSpiel's random playouts of Hex in the same run.

    python benchmarks/yardstick.py [SCENARIO or PREFIX…] [--seconds S] [--skill LEVEL] [--scaling]

Needs the `benchmark` extra. One-core figures use the thread's processor time and the best of a few rounds, with the
yardstick timed between them, so other work on the machine disturbs them little. `--scaling` needs it idle.
"""

import argparse
import functools
import os
import statistics
import time

import pyspiel

import balancer
from balancer.simulate.engine import Match
from balancer.simulate.workers import chunk_size
from balancer.studies.running import match_for

ROUNDS = 3
HEX = pyspiel.load_game("hex")
ROLLOUTS = 500
OGRE_AI_SCENARIO = "ogre/mark-iii"
OGRE_AI_GAMES_PER_MOVE = 15.2 / 1.25e6
"""ogre-ai played 15.2 Mark III games a second on a machine where the yardstick made 1.25 million moves."""


@functools.cache
def hex_game_length() -> float:
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(2)]
    states = [HEX.new_initial_state() for _ in range(1000)]
    for seed, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed)
    return statistics.mean(state.move_number() for state in states)


def hex_moves_a_second(seconds: float) -> float:
    """OpenSpiel's fastest way to play at random: the rollouts of its tree search, which never return to Python."""
    simulations = 2  # one from the empty board, and one after a first move
    bot = pyspiel.MCTSBot(HEX, pyspiel.RandomRolloutEvaluator(ROLLOUTS, 0), 2, simulations, 100, False, 0, False)
    length, games, started = hex_game_length(), 0, time.thread_time()
    while (spent := time.thread_time() - started) < seconds:
        bot.step(HEX.new_initial_state())
        games += simulations * ROLLOUTS
    return games * length / spent


def one_core(match: Match, seconds: float) -> tuple[float, float, float]:
    """Games a second, decisions a second, and mean turns."""
    size = chunk_size(match, 10**9, 1)
    games, decisions, turns, started = 0, 0, 0, time.thread_time()
    while (spent := time.thread_time() - started) < seconds:
        rows = match.play(games, size).rows
        games, decisions, turns = games + size, decisions + rows["decisions"].sum(), turns + rows["turns"].sum()
    return games / spent, decisions / spent, turns / games


def speed_up(name: str, games: int, skill: str) -> float:
    one, two = (balancer.run(name, games, jobs=jobs, skill=skill, progress=False).seconds for jobs in (1, 2))
    return one / two


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--seconds", type=float, default=1.0, help="for each scenario")
    parser.add_argument("--skill", default="veteran")
    parser.add_argument("--scaling", action="store_true", help="also time two cores against one")
    arguments = parser.parse_args()
    shipped = [entry["name"] for entry in balancer.list_scenarios()]
    names = [name for given in arguments.names for name in [n for n in shipped if n.startswith(given)] or [given]]
    columns = ["scenario", "games/s", "mean turns", "decisions/game", "M decisions/s", "M Hex moves/s", "ratio"]
    columns += ["two cores"] * arguments.scaling
    print(f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")
    estimate = ""
    for name in names:
        match, turn = match_for(name, 0, arguments.skill), arguments.seconds / ROUNDS
        rounds = [(one_core(match, turn), hex_moves_a_second(turn / 3)) for _ in range(ROUNDS)]
        (games, decisions, turns), moves = map(max, zip(*rounds, strict=True))
        cells = [name, f"{games:,.0f}", f"{turns:.1f}", f"{decisions / games:.0f}", f"{decisions / 1e6:.2f}"]
        cells += [f"{moves / 1e6:.2f}", f"{decisions / moves:.2f}"]
        cells += [f"{speed_up(name, int(4 * games), arguments.skill):.2f}×"] if arguments.scaling else []
        print(f"| {' | '.join(cells)} |", flush=True)
        if name == OGRE_AI_SCENARIO:
            times = games / moves / OGRE_AI_GAMES_PER_MOVE
            estimate = f" Mark III plays an estimated {times:,.0f} times ogre-ai's games a second."
    print(f"\nOne core of {os.cpu_count()}, {arguments.skill} players.{estimate}")


if __name__ == "__main__":
    main()
