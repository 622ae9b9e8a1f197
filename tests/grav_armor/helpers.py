import balancer
from balancer.scenario.maps import typed_grid

NAMES = ["grav-armor/kelbaker", "grav-armor/13th-grav", "grav-armor/kachourban"]
HEAD = """
game = "grav-armor"
map = "map.toml"
planet = "earthlike"
turns = 1
first = "imperial"
sides.imperial = {}
sides.league = {}
victory = [{ level = "Imperial victory", winner = "imperial", when = { destroyed = "league" } },
           { level = "League victory", winner = "league" }]
"""


def custom(folder, rows, changes):
    """A scenario of one turn on a map given as rows of letters, with no units but those that `changes` adds."""
    (folder / "map.toml").write_text(f'grid = """\n{typed_grid(rows, first=0)}"""\n')
    (folder / "custom.toml").write_text(HEAD)
    return balancer.load(folder / "custom.toml", changes)


def pinned(**hexes):
    """The keys of a group whose units stand in these hexes."""
    at = {kind.replace("_", "-"): labels.split() for kind, labels in hexes.items()}
    return {"forces": {kind: len(labels) for kind, labels in at.items()}, "at": at}


def logs(scenario, games, skill="regular", **options):
    return [balancer.replay(scenario, game, skill=skill, **options).events for game in range(games)]


def of_kind(events, kind, **values):
    return [it for it in events if it["event"] == kind and all(it.get(key) == values[key] for key in values)]
