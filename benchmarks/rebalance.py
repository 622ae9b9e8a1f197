"""Unbalance a scenario of each game on purpose, let `solve` bring it back, and run the file that it writes.

python benchmarks/rebalance.py [--skill regular] [--jobs N]

Each scenario is first made even by `solve`, if it is not. The closing run has a seed that solve never saw.
"""

import argparse
import tempfile
import time
from pathlib import Path

import balancer
from balancer.simulate.verdict import percent, span

HARM = {
    "battlesuit/training": {"sides.b.forces.assault": 3},
    "ogre/mark-iii": {"units.mark-iii.treads": 60},
    "grav-armor/kelbaker": {"sides.imperial.forces.zeta6": 1},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=HARM, help=f"some of {', '.join(HARM)}")
    parser.add_argument("--skill", default="veteran")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    terms = {"skill": given.skill, "jobs": given.jobs}
    for name in given.scenarios:
        even = balancer.solve(name, **terms)
        harmed = balancer.load(name, (even.best.changes if even.best else {}) | HARM[name])
        started, spent = time.perf_counter(), time.process_time()
        solution = balancer.solve(harmed, **terms)
        seconds = f"{time.perf_counter() - started:.0f} s, {time.process_time() - spent:.0f} s of processor time"
        print(f"{name}\n  {even.sentence}\n  With {HARM[name]}: {solution.sentence}\n  That took {seconds}.")
        if solution.solved:
            with tempfile.TemporaryDirectory() as folder:
                solution.write(Path(folder, "fixed.toml"))
                score, low, high = balancer.run(Path(folder, "fixed.toml"), 10_000, seed=1, **terms).score(
                    solution.side
                )
            print(f"  The written file scores {percent(score)} ({span(low, high)}).", flush=True)


if __name__ == "__main__":
    main()
