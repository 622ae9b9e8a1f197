"""Small situations for tests, and games played under the referee's eye."""

import json

import balancer
from balancer.scenario.maps import typed_grid
from balancer.simulate.replay import replay_of
from balancer.studies.running import match_for
from tests.ogre.referee import Referee

SHIPPED = [entry["name"] for entry in balancer.list_scenarios() if entry["game"] == "ogre"]
GEV_RULES = {"stacking": 5, "overruns": True, "spillover": True}
BARE = """
game = "ogre"
map = "map.toml"
first = "red"
sides = { red = {}, blue = {} }
victory = [
    { level = "red wins", winner = "red", when = { remaining = "blue", at-most = 0 } },
    { level = "blue wins", winner = "blue", when = { remaining = "red", at-most = 0 } },
]
"""


def watch(scenario, skill, games, seed=0):
    """Returns the kinds of event that the referee saw."""
    referee, match, seen = Referee(scenario), match_for(scenario, seed, skill), set()
    for game in range(games):
        replay = replay_of(match, game)
        referee.check(replay)
        seen.update(event["event"] for event in replay.events)
    return seen


def scene(folder, rows, red, blue, changes=None, **links):
    """`rows` are strings of terrain letters; `red` and `blue` give each unit type's hexes."""
    text = f'grid = """\n{typed_grid(rows)}"""\n'
    for kind, runs in links.items():
        text += f"{'lines' if kind in ('roads', 'railways') else 'hexsides'}.{kind} = {json.dumps(runs)}\n"
    (folder / "map.toml").write_text(text)
    (folder / "scene.toml").write_text(BARE)
    pins = {}
    for side, units in {"red": red, "blue": blue}.items():
        at = {kind: hexes.split() for kind, hexes in units.items()}
        pins |= {f"sides.{side}.at": at, f"sides.{side}.forces": {kind: len(hexes) for kind, hexes in at.items()}}
    return balancer.load(folder / "scene.toml", pins | (changes or {}))


def logs(scenario, games, skill="regular"):
    match = match_for(scenario, 0, skill)
    return [replay_of(match, game).events for game in range(games)]
