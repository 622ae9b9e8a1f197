"""A referee in plain Python, written from the rulebook. It imports nothing of the game, and reads only the log."""

from .table import Foul
from .turns import Referee

__all__ = ["Foul", "Referee"]
