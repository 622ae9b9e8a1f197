"""Rams and overruns."""

from .chart import odds_of
from .fire import Fire


class CloseCombat(Fire):
    def roll_for_terrain(self, unit):
        event = self.take("hazard", unit=unit.id)
        fails = self.die(event) <= 2
        self.need(event["result"] == (unit.hazard if fails else "safe"), "a hazard strikes on 1 or 2")
        unit.bogged |= fails and unit.hazard == "disabled"
        unit.stuck |= fails and unit.hazard == "stuck"
        unit.hazard = None

    def has_antipersonnel(self, ogre):
        return any(count and ogre.weapons[name]["hurts"] == "soft" for name, count in ogre.guns.items())

    def ram(self, unit):
        event = self.take("ram", unit=unit.id)
        victim, roll = self.units[event["target"]], event["roll"]
        self.need(victim.hex == unit.hex and victim.side != unit.side and victim.fate == "in play", "nobody to ram")
        self.need(not unit.is_infantry and not victim.is_infantry, "infantry never ram and are never rammed")
        if not unit.is_ogre:
            self.need(victim.is_ogre, "armor rams only Ogres")
            self.need(self.in_overrun or not unit.has_fired, "a GEV that has fired may not ram")
            self.damage(victim, "treads", unit.values["ramming-treads"])
            self.destroy(unit)
            return victim
        unit.rams += 2 if victim.is_ogre else 1
        self.need(unit.rams <= 2, "an Ogre rams twice a turn, or one Ogre once")
        if victim.is_ogre:
            dice = unit.values["ram-dice"]
            self.need(dice <= (roll or 0) <= 6 * dice, "the dice of an Ogre's ram")
            self.damage(victim, "treads", roll or 0)
            cost = 5 if victim.values["size"] > unit.values["size"] else 3
        else:
            is_helpless = victim.is_post or victim.disabled or not (victim.values["move"] or victim.is_train)
            self.need(is_helpless == (roll is None), "only mobile armor gets a roll")
            (self.destroy if is_helpless or self.die(event) >= 4 else self.disable)(victim)
            cost = victim.values["defence"] if victim.is_post else victim.values["rammed-treads"]
        self.damage(unit, "treads", cost)
        return victim

    def fall_back(self, unit):
        self.take("fall-back", unit=unit.id, hex=unit.came_from)
        self.shift(unit, unit.came_from)
        unit.stopped = True

    def collide(self, unit, entered):
        """Under OGRE's rules, a unit is in an enemy's hex."""
        enemies = self.stack(self.enemy_of(unit.side), unit.hex)
        if unit.is_ogre and all(enemy.is_infantry for enemy in enemies):
            if self.has_antipersonnel(unit):
                victim = self.units[self.take("crush", unit=unit.id)["target"]]
                self.need(victim in enemies, "nobody to crush")
                self.lose(victim, 1)
            else:
                self.need(not self.rulings["infantry-blocks-ogre"], "infantry blocks an Ogre with no AP")
        elif self.ram(unit).is_ogre and unit.fate == "in play" and entered:
            self.fall_back(unit)

    def _guns_of(self, unit):
        names = unit.guns if unit.is_ogre else [None]
        return [name for name in names if self.can_fire(unit) and self.shots_left(unit, name) > 0]

    def _strength_on(self, units, target):
        guns = [(unit, name) for unit in units for name in self._guns_of(unit)]
        able = [(unit, name) for unit, name in guns if self.can_hurt(self.gun(unit, name)["hurts"], target)]
        return sum(self.strength(unit, name) * self.shots_left(unit, name) for unit, name in able)

    def _can_reach_odds(self, side, hex):
        self.begin_firing()
        for target in self.stack(self.enemy_of(side), hex):
            strength = self._strength_on(self.stack(side, hex), target)
            parts = [name for name, count in target.guns.items() if count] if target.is_ogre else [None]
            if (strength and target.treads) or any(odds_of(strength, self.defence(target, part)) for part in parts):
                return True
        return False

    def _is_disarmed(self, side, hex):
        self.begin_firing()
        units, enemies = self.stack(side, hex), self.stack(self.enemy_of(side), hex)
        return all(unit.is_ogre for unit in units) and not any(self._strength_on(units, enemy) for enemy in enemies)

    def wreck_trains(self, hex):
        for unit in self.train:
            is_met = any(enemy.armed for enemy in self.stack(self.enemy_of(unit.side), hex))
            if unit.fate == "in play" and unit.hex == hex and is_met and not unit.armed:
                self.destroy(unit)

    def _round(self, side, hex, is_first):
        self.take("round", side=side, hex=hex)
        self.begin_firing()
        while self.next_is("fire"):
            self.attack(side, hex)
        rammers = set()
        while self.next_is("ram"):
            unit, victim = (self.units[self.events[0][key]] for key in ("unit", "target"))
            allowed = self.rulings["ramming-in-overruns"] or (unit.is_ogre and victim.is_ogre)
            self.need(allowed and is_first and unit.side == side and unit not in rammers, "no such ram in an overrun")
            rammers.add(unit)
            self.ram(unit)

    def overrun(self, hex, attackers):
        self.take("overrun", hex=hex)
        self.need(len(attackers) <= 1 or self.rulings["joint-overruns"], "one counter overruns at a time")
        for unit in self.stack(self.side, hex):
            if unit in attackers and unit.hazard:
                self.roll_for_terrain(unit)
        self.in_overrun = True
        self.wreck_trains(hex)
        side, rounds, endured = self.enemy_of(self.side), 0, 0
        while self.next_is("round"):
            self.need(all(self.stack(name, hex) for name in self.data["sides"]) and endured < 2, "the fight is over")
            endured += self._is_disarmed(self.enemy_of(side), hex)
            self._round(side, hex, rounds < 2)
            side, rounds = self.enemy_of(side), rounds + 1
        self.take("overrun-ends")
        if all(self.stack(name, hex) for name in self.data["sides"]) and endured < 2:
            self.need(not any(self._can_reach_odds(name, hex) for name in self.data["sides"]), "the fight goes on")
            for unit in self.stack(self.side, hex):
                if unit in attackers:
                    self.fall_back(unit)
        self.in_overrun = False
