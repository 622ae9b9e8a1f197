"""The list of shipped scenarios, read without checking them so that it is quick."""

from typing import Any

from balancer.games import layers_of
from balancer.scenario.files import shipped_scenarios
from balancer.scenario.layers import stacked

SHOWN = ("game", "title", "sides", "provenance")


def list_scenarios() -> list[dict[str, Any]]:
    """Each shipped scenario's name, game, title, sides and provenance."""
    entries = []
    for name in shipped_scenarios():
        data = stacked(layers_of(name)[1], only=SHOWN)
        provenance = {part: source for part, source in data["provenance"].items() if part != "notes"}
        entries.append({"name": name, **data, "sides": list(data["sides"]), "provenance": provenance})
    return entries
