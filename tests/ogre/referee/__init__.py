"""A referee written from the rules' text. It reads a scenario's data and a game's log, and none of the game's code."""

from .counters import Foul
from .turns import Referee

__all__ = ["Foul", "Referee"]
