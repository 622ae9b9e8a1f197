"""The half of the referee that keeps the position, and checks the set-up and the sequence of play."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from .ground import Ground, cell, hex_range

GROUND = ("infantry", "hover", "grav")
STEPS = ("recover", "opening", "interrupting", "closing", "end")


class Foul(AssertionError):
    pass


def insist(condition, complaint):
    if not condition:
        raise Foul(complaint)


@dataclass(eq=False)
class Unit:
    side: str
    kind: str
    type: Any
    group: Any
    group_name: str
    ew: int
    place: str = "waiting"  # or map, orbit, aboard, destroyed, left
    hex: Any = None
    carrier: Any = None
    disrupted: bool = False
    hidden: bool = False
    airborne: bool = False
    flew: bool = False
    acted: bool = False
    holds: int = 0
    costs: list = field(default_factory=list)
    unfired: set = field(default_factory=set)

    @property
    def role(self):
        return self.type.class_


class Timekeeper:
    def __init__(self, scenario):
        self.scenario, self.spec, self.rulings = scenario, scenario.spec, scenario.spec.rulings
        self.groups = {(side, name): group for _, side, name, group in self.spec.all_groups()}
        self.printed = Ground(scenario)

    def check(self, events):
        """Returns the referee, holding the final position."""
        self.ground = Ground.__new__(Ground)
        self.ground.key, self.ground.terrain = self.printed.key, dict(self.printed.terrain)
        self.units, self.cities, self.holders, self.owed = {}, {}, {}, {}
        self.turn, self.mover, self.step, self.active, self.exposed = 0, None, None, None, None
        self.salvo, self.events = [], [event for event in events if event["event"] != "option"]
        for position, event in enumerate(self.events):
            self.now = position
            try:
                unit = self.units.get(event.get("unit"))
                insist(not self.owed or self.owed.pop(unit, None) == event["event"], "a loss is not carried out")
                getattr(self, f"on_{event['event']}")(event, unit)
            except Foul as foul:
                raise Foul(f"{foul}: event {self.now}, {event}") from None
        insist(self.step == "over" and not self.owed, "the log stops within a phase")
        return self

    def standing(self, hex):
        return [unit for unit in self.units.values() if unit.hex == hex and unit.place == "map"]

    def aboard(self, carrier):
        """Its passengers, and theirs."""
        own = [unit for unit in self.units.values() if unit.carrier is carrier and unit.place == "aboard"]
        return own + [rider for unit in own for rider in self.aboard(unit)]

    def inside(self, zones, hex):
        return self.scenario.places.mask(zones)[self.scenario.board.find(f"{hex[0]:02}{hex[1]:02}")]

    def check_open(self, unit, hex):
        insist(hex in self.ground.terrain, "off the map")
        insist(all(it.side == unit.side or it.role == "fighter" for it in self.standing(hex)), "in an enemy's hex")

    def check_stack(self, hex):
        count = sum(unit.role in GROUND for unit in self.standing(hex))
        insist(count <= (self.rulings.stacking or count), "overstacked")

    # The sequence of play

    def reach(self, step):
        insist(self.step in STEPS and STEPS.index(step) >= STEPS.index(self.step), f"{step} comes out of order")
        insist(step == "recover" or not self.recovering, "a disrupted unit did not try to recover")
        if step in ("closing", "end"):
            self.activate(None)
        self.step = step

    def activate(self, unit):
        """Units move one at a time, and once."""
        if unit is not self.active:
            last, self.active, self.exposed = self.active, unit, None
            if last and last.place == "map" and last.costs and not last.disrupted:
                self.check_stack(last.hex)
            if last and last.role == "dropship":
                insist(not (last.airborne and last.place == "map" and last.costs == ["lift"]), "left hanging")
                last.airborne = False
            if unit:
                insist(unit.side == self.mover and not unit.acted and not unit.disrupted, "may not move")
                unit.acted = True

    def act(self, unit):
        self.reach("interrupting")
        self.activate(unit)

    def on_phase(self, event, _):
        first = self.spec.first if self.spec.first != "random" or self.turn else event["side"]
        if not self.turn:
            self.check_set_up()
            self.first = first
        insist(self.step in (None, "over"), "the last phase did not end")
        self.mover = self.spec.enemy_of(self.mover) if self.mover else self.first
        self.turn += self.mover == self.first
        insist((event["side"], event["turn"]) == (self.mover, self.turn), "wrong phase")
        self.step = "recover"
        self.recovering = {unit for unit in self.units.values() if unit.side == self.mover and unit.disrupted}
        self.recovering -= {unit for unit in self.recovering if unit.place == "destroyed"}
        for unit in self.units.values():
            there = unit.place == "map" or (unit.role == "ortillery" and unit.place == "orbit")
            ready = unit.side != self.mover and there and not unit.disrupted and not unit.flew
            unit.unfired = {False, True} if ready else set()
            unit.acted, unit.costs, unit.flew = False, [], unit.flew and unit.side != self.mover
            on_field = unit.place == "map" and any(it.type.starfield for it in self.standing(unit.hex))
            unit.holds = unit.type.capacity + unit.type.added_capacity * on_field

    def on_recover(self, event, unit):
        self.reach("recover")
        insist(unit in self.recovering, "was not disrupted")
        self.recovering.remove(unit)
        unit.disrupted = self.rulings.disruption == "recovers on 4+" and event["roll"] < 4
        insist(event["recovered"] != unit.disrupted, "wrong recovery")

    def spotters(self, counter):
        enemies = (unit for unit in self.units.values() if unit.side != counter.side and unit.place == "map")
        return [unit for unit in enemies if not unit.disrupted and hex_range(unit.hex, counter.hex) <= 1]

    def on_points(self, event, _):
        """The log's last word on a phase."""
        if self.step == "over":
            return
        self.reach("end")
        captors = ("infantry",) if self.rulings.cities_taken_by == "infantry" else GROUND
        for name, hex in self.cities.items():
            sides = {unit.side for unit in self.standing(hex) if unit.role in captors and not unit.disrupted}
            insist(sides <= {self.holders[name]} or sides == {self.spec.enemy_of(self.mover)}, "a city is not taken")
        for unit in self.units.values():
            unit.airborne = unit.role == "fighter"
            insist(not (unit.hidden and unit.side == self.mover and self.spotters(unit)), "a counter is not spotted")
            is_due = unit.side == self.mover and unit.group.orbit and unit.group.arrives <= self.turn
            insist(not (is_due and unit.place == "waiting"), "did not arrive in orbit")
        self.step = "over"

    def on_site(self, event, _):
        name, hex, site = event["objective"], cell(event["hex"]), self.spec.objectives[event["objective"]]
        if self.turn:
            self.reach("end")
            captors = ("infantry",) if self.rulings.cities_taken_by == "infantry" else GROUND
            fit = [unit for unit in self.standing(self.cities[name]) if unit.role in captors and not unit.disrupted]
            insist(any(unit.side == event["side"] for unit in fit), "nobody takes the city")
        else:
            insist(self.inside(site.at, hex) and hex not in self.cities.values(), "a city may not stand there")
            insist(event["side"] == site.holder, "wrong first holder")
            self.cities[name] = hex
            self.ground.build_city(hex)
        self.holders[name] = event["side"]

    # Setting up and arriving

    def on_muster(self, event, _):
        type, group = self.spec.units[event["kind"]], self.groups[event["side"], event["group"]]
        self.units[event["unit"]] = Unit(event["side"], event["kind"], type, group, event["group"], type.ew)

    def check_set_up(self):
        for (side, name), group in self.groups.items():
            units = [unit for unit in self.units.values() if unit.side == side and unit.group_name == name]
            insist(group.budget or Counter(unit.kind for unit in units) == +Counter(group.forces), "wrong forces")
            forts = [it.hex for it in self.units.values() if (it.group_name, it.role) == (group.beside, "fort")]
            for anchor in [self.cities[group.beside]] if group.beside in self.cities else forts[:1]:
                insist(all(hex_range(anchor, unit.hex) <= group.within for unit in units), "sets up too far away")
            posts = self.spec.kinds_matching([group.in_each_objective], []) if group.in_each_objective else []
            manned = {unit.hex for unit in units if unit.kind in posts and unit.hex in self.cities.values()}
            held = sum(holder == side for holder in self.holders.values())
            free = sum(max(0, group.forces.get(kind, 0) - len(group.at.get(kind, []))) for kind in posts)
            insist(len(manned) >= min(held, free), "a city lacks its garrison")
        needed = self.spec.one_objective_in
        insist(
            not needed or any(self.inside(needed, hex) for hex in self.cities.values()), "no city is where one must be"
        )
        insist(all(unit.hidden or unit.place != "map" for unit in self.units.values() if unit.role == "dummy"), "dummy")

    def on_place(self, event, unit):
        insist(unit.place == "waiting", "is placed twice")
        hex = cell(event["hex"]) if "hex" in event else None
        pins = [cell(label) for label in unit.group.at.get(unit.kind, [])]
        following = self.events[min(self.now + 1, len(self.events) - 1)]
        if self.turn:
            insist(unit.group.arrives <= self.turn and unit.side == self.mover, "comes too early")
        if (
            following["event"] == "board"
            and following["unit"] == event["unit"]
            and self.units[following["target"]].group is unit.group
            and (hex is None or self.units[following["target"]] is self.active)
        ):
            unit.place, unit.hex = "arriving", hex
        elif hex is None:
            insist(unit.group.orbit and unit.role not in GROUND, "cannot be in orbit")
            unit.place = "orbit"
        elif self.turn:
            insist(hex in pins or (unit.group.enter and self.inside(unit.group.enter, hex)), "enters elsewhere")
            self.enter(unit, hex)
        else:
            zones = unit.group.set_up or ["anywhere"]
            is_posted = unit.group.in_each_objective and hex in self.cities.values()
            insist(not (unit.group.enter or unit.group.orbit), "starts off the map")
            insist(hex in pins or is_posted or self.inside(zones, hex), "sets up outside its zone")
            self.check_open(unit, hex)
            unit.place, unit.hex, unit.airborne = "map", hex, unit.role == "fighter"
            self.check_stack(hex)

    def on_hide(self, event, unit):
        insist(not self.turn and unit.group.hidden and self.ground.cover(unit.hex) >= 2, "may not hide")
        unit.hidden = True

    def on_spot(self, event, unit):
        insist(unit.hidden, "was not hidden")
        following = self.events[self.now + 1]
        if not (following.get("unit") == event["unit"] and following["event"] in ("move", "fly", "attack")):
            self.reach("end")
            insist(unit.side == self.mover and self.spotters(unit), "nobody spots it")
        unit.hidden = False
        if unit.role == "dummy":
            self.owed[unit] = "exit"

    def on_exit(self, event, unit):
        insist(unit.place == "withdrawn" or (unit.role == "dummy" and not unit.hidden), "may not leave")
        unit.place = "left"
