"""Remakes this folder: a report on every shipped scenario, their index, and the page of the designers' claims.

python -m reports.make
python -m reports.make --games 300 --out /tmp/trial
"""

import argparse
import os
import shutil
from pathlib import Path

from matplotlib.figure import Figure

import balancer
from balancer.report import plots
from balancer.report.canvas import TEXT_SIZE, plain, save
from balancer.report.document import Link, Table
from balancer.report.files import pictures_folder
from balancer.report.making import layout_of
from balancer.report.pages.index import index_page
from balancer.studies.findings import Report
from reports.claims import Bench, claims_page, read_claims

GAMES = 100_000
CLAIM_GAMES = 10_000
PICTURED = "ogre/mark-iii"


def write_picture(report: Report, path: Path) -> None:
    """For the README: the victory levels and what moves them, beside where each side goes and dies."""
    scenario, figure = report.scenario, Figure((12.5, 6.2), layout="constrained")
    rows = [["levels", *scenario.sides], ["doubts", *scenario.sides]]
    axes = figure.subplot_mosaic(rows, width_ratios=(1.1, 1, 1), height_ratios=(1, 1.7))
    plots.levels(report.results, axes["levels"])
    plots.sensitivity(report, axes["doubts"])
    for side in scenario.sides:
        words = f"Where the {scenario.side_title(side)} goes, and dies"
        plots.movement(report, side, axes[side]).set_title(words, fontsize=TEXT_SIZE + 1)
    figure.get_layout_engine().set(h_pad=0.1)
    figure.suptitle(plain(f"{scenario.spec.title}. {report.sentence}", 130), fontweight="bold", fontsize=TEXT_SIZE + 2)
    save(axes["levels"], path)


def make(out: Path, games: int, prefix: str) -> None:
    names = [entry["name"] for entry in balancer.list_scenarios() if entry["name"].startswith(prefix)]
    pages = layout_of(out / "scenarios", [*map(balancer.load, names)], "markdown").pages
    reports: list[Report] = []
    for name, page in zip(names, pages, strict=True):
        reports.append(balancer.report(name, games=games, depth="quick"))
        shutil.rmtree(pictures_folder(page), ignore_errors=True)
        reports[-1].write(page)
        if name == PICTURED:
            write_picture(reports[-1], out / "picture.png")
        print(f"{name}: {reports[-1]}", flush=True)
    claims = [claim for claim in read_claims() if claim.scenario.startswith(prefix)]
    bench = Bench(min(games, CLAIM_GAMES), {report.scenario.name: report.results for report in reports})
    tested = claims_page(claims, bench)
    tested.write(out / "claims.md")
    links = Table(["See also", ""], [[Link(tested.title, "claims.md"), tested.subtitle]], numbers_from=2)
    index_page(reports, [page.relative_to(out).as_posix() for page in pages], [links]).write(out / "README.md")
    print(tested.subtitle)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=GAMES, help="for each scenario; nothing else plays more")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent)
    parser.add_argument("--only", default="", metavar="PREFIX", help="only the scenarios whose names start so")
    options = parser.parse_args()
    if (options.games < GAMES or options.only) and options.out == Path(__file__).parent:
        parser.error("a trial needs --out, so that it does not replace the real findings")
    if options.games >= GAMES:
        # The page of claims says that its variants were retrained in full.
        os.environ.pop("BALANCER_RETRAINING_GAMES", None)
    make(options.out, options.games, options.only)
