"""Plant changes in a copy of balancer, and see what `check` makes of each.

python benchmarks/planted.py [--skill regular] [--jobs N]

Each change to the code compiles OGRE again.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLANTED = {
    "nothing": ("rules.toml", "", ""),
    "the combat table: a 4 destroys at 1:1": (
        "rules.toml",
        '"1-1" = ["NE", "NE", "D", "D", "X", "X"]',
        '"1-1" = ["NE", "NE", "D", "X", "X", "X"]',
    ),
    "a rule function: a 6 misses treads": ("rules/combat.py", "for face in range(6):", "for face in range(5):"),
    "the dice alone: each roll is turned over": (
        "../../kernel/dice.py",
        "below(stream, 6) + 1",
        "6 - below(stream, 6)",
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skill", default="veteran")
    parser.add_argument("--jobs", default="-1")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        package = shutil.copytree(ROOT / "balancer", Path(folder, "balancer"))
        shutil.copytree(ROOT / "scenarios", package / "scenarios")
        check = [sys.executable, "-m", "balancer", "check", "ogre/mark-iii", "--jobs", given.jobs]
        subprocess.run([*check, "--update", "--skill", given.skill], cwd=folder, check=True)
        for name, (file, old, new) in PLANTED.items():
            path = package / "games/ogre" / file
            text = path.read_text(encoding="utf-8")
            if old not in text:
                sys.exit(f"{file} no longer says {old!r}: plant something else.")
            path.write_text(text.replace(old, new, 1), encoding="utf-8")
            print(f"\n=== {name}", flush=True)
            started, status = time.perf_counter(), subprocess.run(check, cwd=folder).returncode
            print(f"Exit status {status}, after {time.perf_counter() - started:.1f} s.", flush=True)
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
