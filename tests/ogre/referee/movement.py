"""A movement step."""

from .close_combat import CloseCombat
from .counters import Unit


class Movement(CloseCombat):
    def muster(self):
        event = self.take("muster")
        self.need(event["members"] <= 3, "a counter holds three squads")
        self.units[event["unit"]] = unit = Unit(event, self.data["units"][event["kind"]], self.data["weapons"])
        self.train += [unit] * unit.is_train
        self.ledger.append(("fielded", unit, unit.members))
        return unit

    def group_of(self, unit):
        side = self.data["sides"][unit.side]
        return side if unit.group == "main" else side["groups"][unit.group]

    def regroup(self):
        """Squads split off as a new counter, or join another."""
        new = self.muster() if self.next_is("muster") else None
        event = self.take("transfer")
        giver, taker = self.units[event["unit"]], self.units[event["target"]]
        if new:
            self.shift(new, giver.hex, giver.fate)
            new.spent, new.stopped = giver.spent, giver.stopped
        giver.members, taker.members = giver.members - event["moved"], taker.members + event["moved"]
        self.need(giver.is_infantry and (giver.hex, giver.kind) == (taker.hex, taker.kind), "squads in one hex regroup")
        self.need(giver.members >= 0 and taker.members <= 3 and self.side in (None, giver.side), "in their own step")
        taker.spent = max(taker.spent, giver.spent)
        if not giver.members:
            self.shift(giver, giver.hex, "merged")

    def allowance(self, unit):
        self.need(unit.side == self.side and unit.fate == "in play", "only the moving side's units move")
        self.need(not (unit.disabled or unit.stuck or unit.stopped), "it cannot move")
        return unit.values["second-move"] if self.stage == "second-move" else unit.speed

    def _cross_country(self, unit, hex):
        words = self.chart.going(unit.movement, hex)
        self.need(words != ["no"], "the terrain is closed")
        unit.stopped, unit.hazard = "stop" in words, next(iter(words[2:]), None)
        return int(words[0])

    def _is_paved(self, unit, hex):
        return (
            self.chart.terrain[hex] != "water" or hex in self.chart.bridges or unit.movement not in ("light", "heavy")
        )

    def _step_cost(self, unit, hex):
        link, links, terrain = frozenset((unit.hex, hex)), self.chart.links, self.chart.terrain
        is_standing = hex in self.chart.bridges and hex not in self.flooded and hex not in self.cut_rail
        is_usable = (link not in self.cut_links or is_standing) and self._is_paved(unit, hex)
        by_road, by_rail = (is_usable and link in links[kind] for kind in ("roads", "railways"))
        afloat = [terrain[end] == "water" for end in (unit.hex, hex)]
        is_gev = unit.movement == "gev"
        unit.all_road &= by_road or (by_rail and (is_gev or unit.is_infantry)) or (is_gev and all(afloat))
        if by_road or by_rail:
            return 1
        self.need(link not in links["ridges"] or unit.movement in ("infantry", "ogre"), "armor cannot cross a ridge")
        at_shore = is_gev and any(afloat) and not all(afloat) and link not in links["beaches"]
        at_stream = link in links["streams"] and unit.movement in ("gev", "light")
        self.need(unit.spent == 0 or not (at_shore or at_stream), "this can be crossed only as a first step")
        return self._cross_country(unit, hex)

    def _goes_on(self, unit):
        return self.next_is("move", "exit") and self.events[0]["unit"] == unit.id

    def _step(self):
        event = self.take("move")
        unit, hex = self.units[event["unit"]], event["hex"]
        allowance, is_first = self.allowance(unit), unit.spent == 0
        self.need(self.chart.distance(unit.hex, hex) == 1, "a step is to a neighbour")
        unit.spent += self._step_cost(unit, hex)
        enemies = self.stack(self.enemy_of(unit.side), hex)
        fights = bool(enemies) and (self.data["overruns"] or unit.is_ogre or any(enemy.armed for enemy in enemies))
        unit.all_road &= not fights
        self.need(allowance > 0 and (is_first or unit.spent <= allowance + unit.all_road), "it has too few points")
        unit.came_from = unit.hex
        self.shift(unit, hex)
        if fights or not self._goes_on(unit):
            self.check_stacking(unit)
        return unit if fights else None

    def _assault(self, unit):
        if not self.data["overruns"]:
            self.collide(unit, entered=True)
            return
        attackers = [unit]
        while self.next_is("move"):
            attackers += filter(None, [self._step()])
        self.need(len({it.hex for it in attackers}) == 1 == len(attackers) / len(set(attackers)), "no way through")
        self.overrun(unit.hex, attackers)

    def _stay(self):
        unit = self.units[self.events[0]["unit"]]
        unit.spent, unit.all_road = unit.spent + 1, False
        self.need(unit.is_ogre and not self.data["overruns"] and unit.spent <= self.allowance(unit), "staying costs 1")
        self.collide(unit, entered=False)

    def check_arrival(self, unit, hex):
        group = self.group_of(unit)
        pins = group["at"].get(unit.kind, [])
        self.need(unit.fate == "waiting" and unit.side == self.side and group["arrives"] <= self.turn, "it is not due")
        self.need(hex in self.chart.zone(group["enter"] + pins) and self.stage == "movement", "it may not enter there")
        self.need(self.reinforcement_hexes.get(unit.id, hex) == hex, "a reinforcement enters where the die says")

    def _enter(self):
        event = self.take("place")
        unit, hex = self.units[event["unit"]], event["hex"]
        self.check_arrival(unit, hex)
        self.need(not self.stack(self.enemy_of(unit.side), hex), "the entry hex is held")
        by_road = hex in self.chart.routed and self._is_paved(unit, hex) and not any(hex in it for it in self.cut_links)
        unit.begin_turn()
        unit.spent, unit.all_road = 1 if by_road else self._cross_country(unit, hex), False
        self.shift(unit, hex)
        self.check_stacking(unit)

    def leave(self, unit):
        self.take("exit", unit=unit.id)
        self.need(unit.hex in self.chart.zone(self.data["sides"][unit.side]["exits"]), "it may not leave there")
        self.count("exited", unit, unit.members)
        self.shift(unit, unit.hex, "exited")

    def _roll_train(self, unit):
        if self.next_is("exit"):
            self.leave(unit)
            return
        event = self.take("place" if unit.fate == "waiting" else "move", unit=unit.id)
        hex, link = event["hex"], frozenset((unit.hex, event["hex"]))
        if unit.fate == "waiting":
            self.check_arrival(unit, hex)
        self.need(unit.fate == "waiting" or link in self.chart.links["railways"], "the train keeps to the railway")
        self.shift(unit, hex)
        if hex in self.cut_rail or any(ruin[0] == "stream-bridge" and {*ruin[1:]} == link for ruin in self.ruins):
            self.destroy(unit)
        elif self.stack(self.enemy_of(unit.side), hex):
            self.overrun(hex, []) if self.data["overruns"] else self.wreck_trains(hex)

    def run_train(self):
        running = [unit for unit in self.train if unit.fate in ("waiting", "in play") and unit.side == self.side]
        if not running or self.group_of(running[0])["arrives"] > self.turn:
            return
        hexes, self.train_moving = 0, False
        while self.next_is("place", "move", "exit") and (unit := self.units[self.events[0]["unit"]]).is_train:
            hexes, self.train_moving = hexes + (unit is running[0]), True
            self._roll_train(unit)
        self.need(hexes <= 2 * self.marker + 1, "the train is too fast")
        self.need(hexes >= 2 * self.marker or running[0].fate != "in play", "the train is too slow")
        if all(unit.fate == "in play" for unit in self.train):
            self.need(
                self.chart.distance(self.train[0].hex, self.train[-1].hex) == len(self.train) - 1, "it has parted"
            )
        if self.next_is("speed"):
            marker = int(self.take("speed")["speed"][0]) // 2
            self.need(abs(marker - self.marker) == 1 and marker <= 3, "the speed changes by one step")
            self.marker = marker
        self.train_moving |= self.marker > 0

    def move_units(self):
        while self.next_is("place", "move", "exit", "muster", "transfer", "ram", "crush"):
            if self.next_is("move"):
                if unit := self._step():
                    self._assault(unit)
            elif self.next_is("place"):
                self._enter()
            elif self.next_is("exit"):
                unit = self.units[self.events[0]["unit"]]
                self.need(unit.spent < self.allowance(unit), "leaving costs a point")
                self.leave(unit)
            else:
                self._stay() if self.next_is("ram", "crush") else self.regroup()
        while self.next_is("hazard"):
            unit = self.units[self.events[0]["unit"]]
            self.need(unit.hazard, "it entered no hazard")
            self.roll_for_terrain(unit)
        self.need(not any(unit.hazard for unit in self.in_play(self.side)), "a hazard was not rolled for")
