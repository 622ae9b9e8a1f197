from fractions import Fraction

from balancer.games.odds import Odds
from balancer.scenario.errors import require
from balancer.scenario.model import Model, about


class Situation(Model):
    range: int = about("Hexes to the target.", 1, ge=0)
    at_night: bool = about("Nothing can be seen.", False)


def odds(scenario, attackers, target, options):
    """Attackers and the target are unit types."""
    situation, units = Situation.model_validate(options), scenario.spec.units
    for name in (*attackers, target):
        require((), "unit type", name, units)
    able = [name for name in attackers if units[name].range >= situation.range and not situation.at_night]
    miss = Fraction(1)
    for name in able:
        miss *= 1 - Fraction(units[name].attack, 6)
    modifiers = [(name, units[name].attack) for name in able]
    return Odds(f"Fire at a {target}.", modifiers, f"{len(able)} shots", {"destroyed": 1 - miss, "missed": miss})
