"""Set-up, the turn sequence, and victory."""

import operator
from collections import Counter

from .chart import Chart
from .movement import Movement

BOUNDS = {"at-least": operator.ge, "more-than": operator.gt, "at-most": operator.le, "fewer-than": operator.lt}


class Referee:
    def __init__(self, scenario):
        self.chart, self.data = Chart(scenario), scenario.spec.as_written()

    def check(self, replay):
        """Raises Foul at the first thing that the rules do not allow."""
        Game(self.chart, self.data, replay.events).play(replay)


class Game(Movement):
    def _check_force(self, side, name, group):
        units = [unit for unit in self.in_order if (unit.side, unit.group) == (side, name)]
        counts = sum((Counter({unit.kind: unit.members}) for unit in units), Counter())
        bought = counts - Counter(group["forces"])
        self.need(not Counter(group["forces"]) - counts and bought.keys() <= {*group["buy"]}, "not the listed force")
        cost = sum(self.data["units"][kind]["cost"] * count for kind, count in bought.items())
        self.need(cost <= group["budget"] * 1.011, "over the budget")

    def _place(self):
        event = self.take("place")
        unit, hex = self.units[event["unit"]], event["hex"]
        group = self.group_of(unit)
        self.need(hex in self.chart.zone(group["set-up"] + group["at"].get(unit.kind, [])), "outside its zone")
        is_open = self.chart.going(unit.movement, hex) != ["no"] or hex in self.chart.bridges
        is_open |= hex in self.chart.routed and self.chart.terrain[hex] == "crater"  # A road ignores the terrain.
        self.need(is_open and not self.stack(self.enemy_of(unit.side), hex), "it cannot stand there")
        self.shift(unit, hex)
        self.check_stacking(unit)

    def _set_up(self):
        self.in_order, self.holders, self.sites = [], {}, {}
        while self.next_is("muster") and self.events[0]["members"]:
            self.in_order.append(self.muster())
        for side, table in self.data["sides"].items():
            for name, group in {"main": table, **table["groups"]}.items():
                self._check_force(side, name, group)
        for name, objective in self.data["objectives"].items():
            self.sites[name] = self.take("site", objective=name, side=objective.get("holder"))["hex"]
            self.need(self.sites[name] in self.chart.zone(objective["at"]), "an objective lies outside its zone")
            self.holders[name] = objective.get("holder")
        while not self.next_is("phase"):
            self._place() if self.next_is("place") else self.regroup()
        for unit in self.units.values():
            self.need(unit.fate != "waiting" or self.group_of(unit)["enter"], "a unit was not set up")
        for side, table in self.data["sides"].items():
            for limit in table["limits"]:
                inside = [unit for unit in self.in_play(side) if unit.hex in self.chart.zone(limit["zone"])]
                self.need(sum(unit.firepower() * unit.members for unit in inside) <= limit["attack"], "a zone's limit")

    def _recover(self):
        due = {unit.id for unit in self.in_play(self.side) if unit.bogged or (unit.hit_in or 1e9) < self.phases - 1}
        while self.next_is("recover"):
            event = self.take("recover")
            self.need(event["unit"] in due, "it is not due to recover")
            due.remove(event["unit"])
            unit = self.units[event["unit"]]
            unit.hit_in, unit.bogged = None, unit.bogged and self.die(event) < 3
            self.need(event["recovered"] == (not unit.bogged), "a bogged unit recovers on 3 to 6")
        self.need(not due, "a unit should have recovered")

    def _reinforce(self):
        table = self.data["sides"][self.side]
        for name, group in {"main": table, **table["groups"]}.items():
            if group["reinforcements"] and group["arrives"] <= self.turn:
                event, arrived = self.take("reinforce", group=name), Counter()
                while self.next_is("muster"):
                    unit = self.muster()
                    arrived[unit.kind] += unit.members
                    self.reinforcement_hexes[unit.id] = event["hex"]
                is_full = sum(unit.side == self.side for unit in self.units.values()) == 512
                self.need(
                    is_full or arrived == Counter(group["reinforcements"][event["roll"] - 1]), "not what was rolled"
                )

    def _begin(self, stage):
        self.stage = self.take("stage", stage=stage)["stage"]

    def _hold_objectives(self):
        for name, hex in self.sites.items():
            sides = [s for s in self.data["sides"] if any(it.armed and not it.disabled for it in self.stack(s, hex))]
            if len(sides) == 1 and sides[0] != self.holders[name]:
                self.holders[name] = self.take("site", objective=name, side=sides[0])["side"]

    def _deadlock(self):
        self.take("deadlock")
        units = [unit for side in self.data["sides"] for unit in self.in_play(side)]
        self.need(not any(unit.is_ogre and unit.speed and not unit.stuck for unit in units), "an Ogre can still move")
        for unit in units:
            enemies = self.in_play(self.enemy_of(unit.side))
            is_free = unit.values["attack"] and unit.speed and not unit.stuck and unit.values["hurts"] == "all"
            self.need(not (is_free and any(it.treads and not self.in_water(it) for it in enemies)), "treads can be hit")
        for unit in units:
            if unit.is_ogre and not unit.treads:
                self.destroy(unit)

    def _phase(self):
        """Returns whether the game's own rules have ended it."""
        self.phases += 1
        self.turn = (self.phases + 1) // 2
        first = self.data["first"] if self.data["first"] != "random" else self.events[0]["side"]
        self.side = self.enemy_of(self.side) if self.side else first
        self.take("phase", side=self.side, turn=self.turn)
        for unit in self.units.values():
            unit.begin_turn()
        self._recover()
        self._reinforce()
        self._begin("movement")
        while self.next_is("place") and not self.units[self.events[0]["unit"]].is_train:
            self._enter()
        self.run_train()
        self.move_units()
        if self.next_is("stage"):
            self._begin("fire")
            self.begin_firing()
            while self.next_is("fire"):
                self.attack(self.side)
        if self.next_is("stage"):
            self._begin("second-move")
            for unit in self.in_play(self.side):
                unit.begin_move()
            self.move_units()
        is_deadlocked = self.next_is("deadlock")
        if is_deadlocked:
            self._deadlock()
        self._hold_objectives()
        for side in self.data["sides"]:
            self.need(abs(self.take("points", side=side)["points"] - self._points(side)) < 0.005, "the points")
        return is_deadlocked

    def _held(self, side, selection):
        return sum(self.holders[name] == side for name in selection["objectives"] or self.holders)

    def _points(self, side):
        held = [it for it in self.data["points"] if (it["side"], it["for"]) == (side, "held")]
        return self.points[side] + sum(it["each"] * self._held(side, it) for it in held)

    def _total(self, what, side, condition):
        total = 0
        for fate, unit, number in self.ledger:
            is_placed = fate != "exited" or not condition["by"] or unit.hex in self.chart.zone(condition["by"])
            if (fate, unit.side) == (what, side) and is_placed and self.picks(condition, unit):
                total += (
                    number
                    * {"units": 1, "attack": unit.firepower(), "value": unit.values["value"]}[condition["adding"]]
                )
        return total

    def _measure(self, condition):
        """Its value, and what a share is a share of."""
        what = next(
            key
            for key in ("destroyed", "exited", "remaining", "surviving", "held", "points", "lead")
            if key in condition
        )
        side = condition[what]
        if what in ("points", "lead"):
            return self._points(side) - (what == "lead") * condition["ratio"] * self._points(self.enemy_of(side)), 0
        if what == "held":
            return self._held(side, condition), len(condition["objectives"] or self.holders)
        fielded, destroyed, exited = (self._total(fate, side, condition) for fate in ("fielded", "destroyed", "exited"))
        values = {"destroyed": destroyed, "exited": exited, "surviving": fielded - destroyed}
        return values.get(what, fielded - destroyed - exited), fielded

    def holds(self, condition):
        if "all" in condition or "any" in condition:
            return (all if "all" in condition else any)(map(self.holds, condition.get("all") or condition["any"]))
        if "not" in condition:
            return not self.holds(condition["not"])
        if "turn" in condition:
            return all(BOUNDS[name](self.turn, bound) for name, bound in condition["turn"].items())
        value, whole = self._measure(condition)
        bounds = {name: condition[name] for name in BOUNDS if name in condition} or {"at-least": 1}
        return all(
            BOUNDS[name](value, float(n[:-1]) * whole / 100 if isinstance(n, str) else n) for name, n in bounds.items()
        )

    def _is_stranded(self):
        is_cut = self.cut_rail or any(ruin[0] == "stream-bridge" for ruin in self.ruins)
        return bool(self.train and self.data["train"]["stranded-ends-game"] and is_cut)

    def play(self, replay):
        self.marker, self.reinforcement_hexes = self.data["train"]["speed"] // 2, {}
        self._set_up()
        endings = [level["when"] for level in self.data["victory"] if level["at-once"] and "when" in level]
        endings += [self.data["ends"]] if "ends" in self.data else []
        last_phase, is_over = 2 * self.data.get("turns", self.data["cap"]), False
        while self.events:
            self.need(not is_over and self.phases < last_phase, "the game is over")
            is_over = self._phase() or any(map(self.holds, endings))
        self.need(is_over or self.phases == last_phase or self._is_stranded(), "the game is not over")
        fitting = (level["level"] for level in self.data["victory"] if "when" not in level or self.holds(level["when"]))
        is_capped = not is_over and self.phases == last_phase and "turns" not in self.data
        self.need(
            replay.level in (next(fitting, "draw"), *["unfinished"] * is_capped), f"the level is not {replay.level}"
        )
        self.need(replay.turns == self.turn, "the number of turns")
