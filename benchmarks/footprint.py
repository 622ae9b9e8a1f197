"""The command line's peak memory as a run grows, and how soon it answers Ctrl-C. Not for Windows.

python benchmarks/footprint.py [SCENARIO] [--jobs N]      by default the tests' toy game, which is the fastest
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
MAIN = """
import signal, tests.toy
from balancer.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""
MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024
"""In the units of ru_maxrss."""


def start(*arguments: object, cache: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-c", MAIN, *map(str, arguments)]
    environment = os.environ | {"BALANCER_CACHE": str(cache), "PYTHONPATH": str(CHECKOUT)}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def print_peak(title: str, *arguments: object, cache: Path) -> None:
    with start(*arguments, cache=cache) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title}: the command failed")
    print(
        f"{title:<44}{usage.ru_maxrss / MEGABYTE:5.0f} MB {usage.ru_utime + usage.ru_stime:7.1f} s of CPU", flush=True
    )


def print_answer(title: str, wait: float, *arguments: object, cache: Path) -> None:
    with start(*arguments, cache=cache) as process:
        time.sleep(wait)
        pressed = time.perf_counter()
        process.send_signal(signal.SIGINT)
        status = process.wait()
    print(f"{title:<44}{time.perf_counter() - pressed:5.2f} s, exit status {status}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario", nargs="?", default=CHECKOUT / "tests/toy/skirmish.toml")
    parser.add_argument("--jobs", default=os.cpu_count())
    parser.add_argument("--games", type=int, default=10_000_000, help="the size of the long runs")
    options = parser.parse_args()
    shared = [options.scenario, "--skill", "regular", "--jobs", options.jobs]
    with tempfile.TemporaryDirectory() as name:
        folder, cache = Path(name), Path(name, "cache")
        endless = ["run", *shared, "--games", 10**10]
        print_answer("Ctrl-C while compiling", 2, *endless, cache=cache)
        print_peak("the first run, which compiles", "run", *shared, "--out", folder / "first", cache=cache)
        print_answer("Ctrl-C while playing", 4, *endless, cache=cache)
        print_answer("Ctrl-C while playing, with --out", 4, *endless, "--out", folder / "endless", cache=cache)
        for games in (100_000, options.games):
            run, out = ["run", *shared, "--games", games], folder / str(games)
            print_peak(f"{games:,} games", *run, cache=cache)
            print_peak(f"{games:,} games, with --out", *run, "--out", out, cache=cache)
        print_peak("  read again, by the same command", *run, "--out", out, cache=cache)
        print_peak("  exported", "export", out, "--out", folder / "games.csv", cache=cache)
        print(f"  on disk: {sum(path.stat().st_size for path in out.rglob('*')) / options.games:.1f} bytes a game")
        for points in (2, 200):
            sweep = ["sweep", *shared, "--vary", f"turns=1..{points}", "--games", 5000]
            print_peak(f"a sweep of {points} points", *sweep, cache=cache)


if __name__ == "__main__":
    main()
