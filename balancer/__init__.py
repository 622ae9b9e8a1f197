"""balancer plays a wargame scenario many thousands of times and says whether it is fair."""

import importlib
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "InputError": "scenario.errors",
    "Report": "studies.findings",
    "Replay": "simulate.replay",
    "Results": "simulate.results",
    "Scenario": "scenario.scenario",
    "Training": "studies.train",
    "train": "studies.train",
    "load": "games",
    "read": "simulate.stored",
    "replay": "studies.running",
    "run": "studies.running",
    "list_scenarios": "games.catalogue",
    "compare": "studies.comparing",
    "sweep": "studies.sweeping",
    "solve": "studies.solving",
    "tactics": "studies.worth",
    "check": "studies.checking",
    "new": "studies.authoring",
    "json_schema": "studies.editor_schema",
    "odds": "studies.odds",
    "show": "report.describe",
}
__all__ = [*_HOMES, "report"]


def __getattr__(name: str) -> Any:
    """Public names are imported on first use, so that `balancer --help` pays for none of them."""
    if name == "report":
        # The package of that name can be called.
        return importlib.import_module("balancer.report")
    if name not in _HOMES:
        raise AttributeError(f"module 'balancer' has no attribute '{name}'")
    return getattr(importlib.import_module(f"balancer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
