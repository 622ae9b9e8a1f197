"""The counters, the log as a stream to be read in order, and what results do."""

import math
from collections import Counter, defaultdict, deque

from .chart import INFANTRY_COVER


class Foul(AssertionError):
    pass


class Unit:
    def __init__(self, event, values, weapons):
        self.id, self.side, self.kind, self.group = event["unit"], event["side"], event["kind"], event["group"]
        self.values, self.weapons, self.members, self.hex, self.fate = (
            values,
            weapons,
            event["members"],
            None,
            "waiting",
        )
        self.is_ogre, self.is_post = values["treads"] > 0, values["post"]
        self.movement = values["movement"]
        self.is_infantry, self.is_train = self.movement == "infantry", self.movement == "rail"
        self.armed = self.is_ogre or values["attack"] > 0
        self.treads, self.store = values["treads"] - values["treads-lost"], values["stored-missiles"]
        self.guns = Counter(values["weapons"])
        self.hit_in, self.bogged, self.stuck, self.hazard, self.scored = None, False, False, None, 0
        self.begin_turn()

    def begin_turn(self):
        self.stopped, self.has_fired, self.rams, self.launched = False, False, 0, 0
        self.begin_move()

    def begin_move(self):
        self.spent, self.all_road, self.came_from = 0, True, None

    @property
    def disabled(self):
        return self.hit_in is not None or self.bogged

    @property
    def speed(self):
        move = self.values["move"]
        return math.ceil(self.treads * move / self.values["treads"]) if self.is_ogre else move

    def usable(self, weapon):
        return (
            min(self.guns[weapon], self.store) if self.weapons[weapon]["fires"] == "from-store" else self.guns[weapon]
        )

    def firepower(self):
        mounted = sum(self.weapons[name]["attack"] * count for name, count in self.values["weapons"].items())
        return self.values["attack"] + mounted


class Table:
    """The state of play."""

    def __init__(self, chart, data, events):
        self.chart, self.data, self.rulings = chart, data, data["rulings"]
        self.events, self.last = deque(event for event in events if event["event"] != "option"), None
        self.units, self.stacks = {}, defaultdict(list)
        self.turn, self.phases, self.side, self.in_overrun = 0, 0, None, False
        self.ruins, self.cut_links, self.cut_rail, self.flooded = set(), set(), set(), set()
        self.points, self.ledger = Counter(), []
        self.train, self.train_moving = [], data["train"]["speed"] > 1

    def need(self, holds, rule):
        if not holds:
            raise Foul(f"{rule}: {self.last}")

    def next_is(self, *kinds):
        return bool(self.events) and self.events[0]["event"] in kinds

    def take(self, kind, **facts):
        self.need(self.events, f"the log ends before {kind} {facts}")
        self.last = event = self.events.popleft()
        self.need(
            event["event"] == kind and all(event.get(k) == v for k, v in facts.items()), f"expected {kind} {facts}"
        )
        return event

    def die(self, event):
        self.need(event["roll"] in range(1, 7), "a die shows 1 to 6")
        return event["roll"]

    def enemy_of(self, side):
        return next(name for name in self.data["sides"] if name != side)

    def stack(self, side, hex):
        return sorted(self.stacks[side, hex], key=lambda unit: int(unit.id.rpartition("-")[2]))

    def in_play(self, side):
        return [unit for unit in self.units.values() if unit.side == side and unit.fate == "in play"]

    def shift(self, unit, hex, fate="in play"):
        if unit.fate == "in play":
            self.stacks[unit.side, unit.hex].remove(unit)
        unit.hex, unit.fate = hex, fate
        if fate == "in play":
            self.stacks[unit.side, hex].append(unit)

    def check_stacking(self, unit):
        stack = self.stacks[unit.side, unit.hex]
        thirds = sum(0 if it.is_train else it.members if it.is_infantry else 3 for it in stack)
        self.need(thirds <= 3 * self.data["stacking"], "the stacking limit applies wherever a unit stops")

    def in_water(self, unit):
        is_bridged = unit.hex in self.chart.bridges and unit.hex not in self.flooded
        return self.chart.terrain[unit.hex] == "water" and not is_bridged

    def terrain_for(self, unit):
        return "clear" if self.in_overrun and unit.side == self.side else self.chart.terrain[unit.hex]

    def defence(self, unit, part=None):
        terrain = self.terrain_for(unit)
        if unit.is_infantry:
            return unit.values["defence"] * (1 if self.in_overrun else unit.members) * INFANTRY_COVER.get(terrain, 1)
        printed = unit.weapons[part]["defence"] if unit.is_ogre else unit.values["defence"]
        return max(2 * printed, 1) if terrain == "town" else printed

    def picks(self, selection, unit):
        words = {unit.kind, *unit.values["tags"]}
        words |= {
            word for word, fits in {"ogre": unit.is_ogre, "post": unit.is_post, "armed": unit.armed}.items() if fits
        }
        is_named = not selection["units"] or words & {*selection["units"]}
        return is_named and not words & {*selection["except"]} and unit.group in (selection["groups"] or [unit.group])

    def awards(self, side, what, unit):
        usual = [{"side": side, "for": "destroyed", "units": [], "except": [], "groups": [], "by": []}]
        listed = (it for it in self.data["points"] or usual if (it["side"], it["for"]) == (side, what))
        timely = (it for it in listed if it.get("from-turn", 0) <= self.turn <= it.get("to-turn", self.turn))
        placed = (it for it in timely if not it["by"] or unit.hex in self.chart.zone(it["by"]))
        return [award for award in placed if self.picks(award, unit)]

    def count(self, what, unit, number):
        side = self.enemy_of(unit.side) if what == "destroyed" else unit.side
        self.ledger.append((what, unit, number))
        self.points[side] += number * sum(it.get("each", unit.values["value"]) for it in self.awards(side, what, unit))

    def lose(self, unit, number):
        self.take("destroy", unit=unit.id, lost=number)
        self.count("destroyed", unit, number)
        unit.members -= number
        if unit.members == 0:
            self.points[self.enemy_of(unit.side)] -= unit.scored
            if unit.is_train and unit.fate == "in play":
                self.cut_track(unit.hex)
            self.shift(unit, unit.hex, "destroyed")
            if unit.is_train and self.train_moving and self.train[1:] and unit is self.train[0]:
                rear = self.train[1]
                if rear.fate in ("in play", "waiting"):
                    self.lose(rear, 1)

    def destroy(self, unit):
        self.lose(unit, unit.members)

    def cut_track(self, hex):
        self.cut_rail.add(hex)
        self.cut_links |= {link for link in self.chart.links["railways"] if hex in link}

    def disable(self, unit):
        if unit.is_infantry:
            self.lose(unit, 1)
        elif unit.hit_in is not None or (unit.bogged and self.rulings["terrain-disabled-dies"]):
            self.destroy(unit)
        elif not unit.is_train:
            self.take("disable", unit=unit.id)
            unit.hit_in, unit.bogged = self.phases, False

    def damage(self, ogre, part, amount):
        if part == "treads":
            amount, each = min(amount, ogre.treads), 1
            ogre.treads -= amount
        else:
            ogre.guns[part] -= 1
            each = ogre.weapons[part]["value"]
            ogre.store -= ogre.store > 0 and ogre.weapons[part]["fires"] == "from-store"
        if amount:
            self.take("damage", unit=ogre.id, part=part, lost=amount, speed=ogre.speed)
        if any("each" not in award for award in self.awards(self.enemy_of(ogre.side), "destroyed", ogre)):
            ogre.scored += amount * each
            self.points[self.enemy_of(ogre.side)] += amount * each
        self.check_wreck(ogre)

    def check_wreck(self, ogre):
        if ogre.fate == "in play" and not ogre.treads and not any(map(ogre.usable, ogre.guns)):
            self.destroy(ogre)
