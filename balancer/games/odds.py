"""What a game's `odds` module returns."""

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Odds:
    """The exact chances of one attack."""

    attack: str
    """The attack in words."""
    modifiers: list[tuple[str, float]]
    """Each value that goes into it, in the rulebook's order."""
    result: str
    """What they come to, as in "strength 7" or "2:1"."""
    outcomes: dict[str, Fraction]
    """These add up to 1."""
    notes: list[str] = field(default_factory=list)
    """Anything further, such as the best way to divide the fire."""
