"""The counters on the table, and the log being read."""

from collections import deque
from dataclasses import dataclass, field

from .field import Field, point


class Foul(AssertionError):
    pass


@dataclass
class Sheet:
    """What a unit has done in this turn."""

    spent: int = 0
    load: int = 0
    shots: list = field(default_factory=list)
    """The weapon of each: a heavy weapon's counter, or None for his own."""
    moved: bool = False
    jumped: bool = False
    landed: bool = False
    hit: bool = False
    points_allowed: int = 999
    shaken: bool = False
    wrecked: bool = False
    finished: bool = False
    reacted: bool = False
    checked: bool = False
    targeting: object = None


@dataclass(eq=False)
class Unit:
    id: str
    side: str
    group: str
    kind: str
    built: str
    role: str
    fate: str = "waiting"
    at: tuple = None
    jump: object = 0
    on_top: bool = False
    mind: str = "steady"
    weapon: object = None
    carrier: object = None
    turn: Sheet = field(default_factory=Sheet)

    @property
    def is_figure(self):
        """A man or a drone on the map."""
        return self.fate == "on map" and self.role in ("suit", "unarmored", "drone")

    @property
    def is_target(self):
        return self.is_figure or (self.fate == "on map" and self.role == "weapon" and not self.carrier)


class Table:
    def __init__(self, scenario, events):
        self.scenario, self.rules = scenario, scenario.spec.as_written()
        self.field, self.rulings = Field(scenario.board, self.rules), self.rules["rulings"]
        self.events, self.event = deque(event for event in events if "carried_by" not in event), None
        self.units, self.side, self.turn = {}, None, 0

    def require(self, true, rule):
        if not true:
            raise Foul(f"{rule}: {self.event}")

    def coming(self, what, **keys):
        event = self.events[0] if self.events else {}
        return event.get("event") == what and all(event.get(key) == value for key, value in keys.items())

    def expect(self, what, unit, **keys):
        self.require(self.coming(what, unit=unit.id, **keys), f"{what} {keys} of {unit.id} should follow")
        self.event = self.events.popleft()
        return self.event

    def die(self, event):
        self.require(event["roll"] in range(1, 7), "a die has six faces")
        return event["roll"]

    def value(self, unit, name):
        return self.rules["units"][unit.kind][name]

    def option(self, side, name):
        return self.rules["sides"][side][name]

    def group_of(self, unit):
        side = self.rules["sides"][unit.side]
        return side if unit.group == "main" else side["groups"][unit.group]

    def zone(self, names):
        return {point(self.scenario.board.label(hex)) for hex in self.scenario.places.mask(names).nonzero()[0]}

    def of_side(self, side):
        return [unit for unit in self.units.values() if unit.side == side]

    def part_from_weapon(self, man):
        weapon, man.weapon = man.weapon, None
        weapon.carrier, weapon.at = None, man.at
        return weapon

    def remove(self, unit, how="destroy"):
        """The log must now take it off the map, and then any weapon that it carries."""
        self.expect(how, unit)
        unit.fate, unit.turn.targeting = how, None
        if unit.weapon:
            self.remove(self.part_from_weapon(unit), how)
