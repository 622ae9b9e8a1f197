"""Victory conditions and zones read back in English."""

from balancer.report.text import listing
from balancer.scenario.conditions import Award, Condition, Selection
from balancer.scenario.scenario import Scenario
from balancer.scenario.zones import Zone


def place(names: list[str]) -> str:
    return listing((f"the {name}" if name.endswith(" edge") else name for name in names), "or")


def zone_words(zone: Zone) -> str:
    parts = [
        zone.in_ and f"in {place(zone.in_)}",
        zone.rows and "rows {} to {}".format(*zone.rows),
        zone.columns and "columns {} to {}".format(*zone.columns),
        zone.near and f"within {zone.within} of {place(zone.near)}",
        zone.north_of and "on or north of the line from {} to {}".format(*zone.north_of),
        zone.terrain and f"on {listing(zone.terrain, 'or')}",
        zone.tiles and f"on tile {listing(zone.tiles, 'or')}",
        zone.not_in and f"not in {place(zone.not_in)}",
    ]
    return ", ".join(str(part) for part in parts if part) or "anywhere"


def _units(scenario: Scenario, selection: Selection) -> str:
    def names(words: list[str]) -> str:
        return listing((scenario.unit_title(word) if word in scenario.kinds else word for word in words), "or")

    words = f"{names(selection.units)} units".strip()
    words += f" of {listing(selection.groups)}" * bool(selection.groups)
    return words + f" (not counting {names(selection.except_)})" * bool(selection.except_)


def _quantity(condition: Condition) -> str:
    special = {("at_most", 0): "none", ("fewer_than", 1): "none", ("at_least", "100%"): "all"}
    return " and ".join(special.get(bound, f"{bound[0].replace('_', ' ')} {bound[1]}") for bound in condition.bounds)


def _measured(scenario: Scenario, condition: Condition, measure: str, side: str) -> str:
    title, quantity = scenario.side_title(side), _quantity(condition)
    if measure == "points":
        return f"{title} has {quantity} points".replace("none points", "no points")
    if measure == "lead":
        enemy = "the enemy's" if condition.ratio == 1 else f"{condition.ratio} times the enemy's"
        return f"{title}'s points less {enemy} come to {quantity.replace('none', 'at most 0')}"
    if measure == "held":
        return f"{title} holds {quantity} of {listing(condition.objectives) or 'the objectives'}"
    amount = {"units": "", "attack": " in attack strength", "value": " in value"}[condition.adding]
    units = f"{quantity}{amount} of its {_units(scenario, condition)}"
    return {
        "destroyed": f"{title} has lost {units}",
        "exited": f"{title} has exited {units}" + f" by {place(condition.by)}" * bool(condition.by),
        "remaining": f"{title} has {units} in play",
        "surviving": f"{title} has {units} in play or exited",
    }[measure]


def condition_words(scenario: Scenario, condition: Condition, *, nested: bool = False) -> str:
    if condition.measure:
        return _measured(scenario, condition, *condition.measure)
    if condition.not_:
        return f"it is not so that {condition_words(scenario, condition.not_, nested=True)}"
    if turn := condition.turn:
        if turn.at_least and turn.at_most:
            return f"it is turn {turn.at_least} to {turn.at_most}"
        return f"it is turn {turn.at_least or turn.at_most or 1} or {'earlier' if turn.at_most else 'later'}"
    parts = [condition_words(scenario, part, nested=True) for part in condition.all or condition.any or []]
    words = (", and " if condition.all else ", or ").join(parts)
    return f"({words})" if nested and len(parts) > 1 else words


def award_words(scenario: Scenario, award: Award) -> str:
    what = {
        "destroyed": f"of the enemy's {_units(scenario, award)} destroyed",
        "exited": f"of its {_units(scenario, award)} exited" + f" by {place(award.by)}" * bool(award.by),
        "held": f"of {listing(award.objectives) or 'the objectives'} held at the end",
    }[award.for_]
    when = f" from turn {award.from_turn}" * bool(award.from_turn) + f" up to turn {award.to_turn}" * bool(
        award.to_turn
    )
    worth = "the value of" if award.each is None else f"{award.each:g} for"
    return f"{scenario.side_title(award.side)} scores {worth} each {what}{when}"
