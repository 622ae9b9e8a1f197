"""Small scenarios made to order, and their logs."""

import tomlkit

import balancer
from balancer.scenario.maps import typed_grid
from balancer.simulate.replay import replay_of
from balancer.studies.running import match_for

NAMES = ("training", "delaying-action", "cp-alpha", "scrap-iron-hill")


def beaten(side):
    return {"remaining": side, "units": "armed", "at-most": 0}


ELIMINATION = [
    {"level": "a wins", "winner": "a", "when": {"all": [beaten("b"), {"not": beaten("a")}]}, "at-once": True},
    {"level": "b wins", "winner": "b", "when": {"all": [beaten("a"), {"not": beaten("b")}]}, "at-once": True},
]


def write_map(folder, rows):
    """Rows of cells, each a list or a text such as "1. 2W"."""
    path = folder / f"map-{len(list(folder.iterdir()))}.toml"
    cells = [row.split() if isinstance(row, str) else row for row in rows]
    path.write_text(tomlkit.dumps({"grid": typed_grid(cells, lettered=True)}))
    return str(path)


def made(folder, rows, a, b, changes=None, **keys):
    data = {"game": "battlesuit", "map": write_map(folder, rows), "first": "a", "victory": ELIMINATION}
    path = folder / f"scenario-{len(list(folder.iterdir()))}.toml"
    path.write_text(tomlkit.dumps(data | {"sides": {"a": a, "b": b}} | keys))
    return balancer.load(path, changes)


def pinned(**units):
    """A side of units by type, each at the points listed."""
    at = {kind.replace("_", "-"): points.split() for kind, points in units.items()}
    return {"forces": {kind: len(points) for kind, points in at.items()}, "at": at}


def replays(scenario, games, skill="regular", seed=0):
    match = match_for(scenario, seed, skill)
    return (replay_of(match, game) for game in range(games))


def events_of(scenario, games, skill="regular"):
    return [event for replay in replays(scenario, games, skill) for event in replay.events]
