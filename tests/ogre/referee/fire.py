"""Attacks, spillover, and what is built on the map."""

from collections import Counter
from fractions import Fraction

from .chart import STRUCTURE_DEFENCE, odds_of, result_of
from .counters import Table


class Fire(Table):
    def begin_firing(self):
        self.shots, self.swept = Counter(), set()

    def gun(self, unit, weapon):
        return unit.weapons[weapon] if unit.is_ogre else unit.values

    def strength(self, unit, weapon):
        attack = self.gun(unit, weapon)["attack"]
        if not self.in_overrun:
            return attack
        attack = attack or int(unit.is_post)
        return Fraction(attack, 2) if unit.disabled else attack * 2 if unit.is_infantry or unit.is_ogre else attack

    def can_fire(self, unit):
        is_swamped = self.in_water(unit) and (unit.is_infantry or unit.is_ogre)
        return unit.fate == "in play" and not is_swamped and (self.in_overrun or not unit.disabled)

    def shots_left(self, unit, weapon):
        if not unit.is_ogre:
            return unit.members - self.shots[unit.id, weapon]
        fires = unit.weapons[weapon]["fires"]
        if fires == "from-store":
            return min(unit.guns[weapon] - unit.launched, unit.store)
        return unit.guns[weapon] - (self.shots[unit.id, weapon] if fires == "every-turn" else 0)

    def can_hurt(self, hurts, target):
        """A target of None is a town, a bridge or track."""
        if hurts == "soft":
            return target is not None and not target.is_ogre and (target.is_infantry or target.values["defence"] == 0)
        if hurts == "posts":
            return target is not None and target.is_post
        return hurts == "submerged-too" or not (target and target.is_ogre and self.in_water(target))

    def _declare(self, side):
        """The weapons that join in, each as its unit, name and number."""
        volley = []
        while self.next_is("fire"):
            event = self.take("fire", side=side)
            unit, weapon, count = self.units[event["unit"]], event["weapon"], event["count"]
            self.need(self.can_fire(unit), "disabled units, and infantry and Ogres in water, cannot fire")
            self.need(1 <= count <= self.shots_left(unit, weapon), "each weapon fires once")
            self.shots[unit.id, weapon] += count
            unit.has_fired = True
            fires = unit.weapons[weapon]["fires"] if unit.is_ogre else "every-turn"
            if fires == "once":
                unit.guns[weapon] -= count
            elif fires == "from-store":
                unit.store, unit.launched = unit.store - count, unit.launched + count
            volley.append((unit, weapon, count))
        return volley

    def attack(self, side, overrun_hex=None):
        volley = self._declare(side)
        event = self.take("attack")
        target = self.units.get(event.get("target"))
        hexes = [target.hex] if target else event["hexes"]
        for unit, weapon, _ in volley:
            gun = self.gun(unit, weapon)
            self.need(min(self.chart.distance(unit.hex, hex) for hex in hexes) <= gun["range"], "out of range")
            self.need(self.can_hurt(gun["hurts"], target), "this weapon cannot hurt that")
            self.need(overrun_hex is None or unit.hex == hexes[0] == overrun_hex, "an overrun stays in its hex")
        strength = sum(self.strength(unit, weapon) * count for unit, weapon, count in volley)
        if target:
            self.need(target.fate == "in play" and target.side != side, "the target is an enemy on the map")
            self._check_antipersonnel(volley, target)
            self._attack_unit(event, volley, target, strength)
        else:
            self._attack_structure(event, volley, strength)
        for unit, _, _ in volley:
            if unit.is_ogre:
                self.check_wreck(unit)

    def _check_antipersonnel(self, volley, target):
        sweepers = {unit.id for unit, weapon, _ in volley if unit.is_ogre and unit.weapons[weapon]["hurts"] == "soft"}
        if sweepers and not self.in_overrun:
            pairs = {(ogre, target.id) for ogre in sweepers}
            self.need(not (target.is_infantry and pairs & self.swept), "one AP attack on a counter")
            self.need(self.rulings["ap-combines"] or len(volley) == 1, "AP may not join other guns")
            self.swept |= pairs

    def _roll(self, event, strength, defence):
        odds = odds_of(strength, defence)
        self.need(odds and event["odds"] == odds, f"the odds are {odds}")
        self.need(event["modifiers"] == {"attack": strength, "defence": defence}, f"it is {strength} to {defence}")
        return result_of(odds, self.die(event))

    def _attack_unit(self, event, volley, target, strength):
        hex, part = target.hex, event["part"]
        strength = Fraction(strength, 2) if target.is_ogre and self.in_water(target) else strength
        if part == "treads":
            ((unit, _, count), *others) = volley
            self.need(not others and (count == 1 or unit.is_infantry), "each unit attacks treads alone")
            self.need(target.treads > 0, "it has no treads")
            result = "X" if self.die(event) >= (6 if self.terrain_for(target) == "town" else 5) else "NE"
        else:
            self.need(target.guns[part] > 0 if target.is_ogre else part is None, "it has no such part")
            result = self._roll(event, strength, self.defence(target, part))
        self.need(event["result"] == result, f"the result is {result}")
        if target.is_ogre and result == "X":
            self.damage(target, part, max(int(strength), 1) if part == "treads" else 1)
        elif not target.is_ogre and self.in_overrun and result != "NE" and (result == "X" or not target.is_train):
            self.lose(target, 1)
        elif not target.is_ogre and result != "NE":
            (self.destroy if result == "X" else self.disable)(target)
        if self.data["spillover"] and not self.in_overrun:
            self._spill(volley, target, hex)

    def _spill(self, volley, target, hex):
        firers = [unit for unit, _, _ in volley]
        for unit in [unit for side in self.data["sides"] for unit in self.stack(side, hex)]:
            if unit is target or unit.is_ogre or unit in firers or unit.fate != "in play":
                continue
            guns = [(self.gun(firer, weapon), count) for firer, weapon, count in volley]
            strength = Fraction(sum(gun["attack"] * n for gun, n in guns if self.can_hurt(gun["hurts"], unit)), 2)
            if odds_of(strength, self.defence(unit)):
                event = self.take("spillover", target=unit.id)
                is_hit = self._roll(event, strength, self.defence(unit)) == "X"
                self.need(event["result"] == ("D" if is_hit else "NE"), "in spillover X is D, and D is nothing")
                if is_hit:
                    self.disable(unit)

    def _attack_structure(self, event, volley, strength):
        structure, hexes = event["structure"], event["hexes"]
        is_standing = self.chart.is_built(structure, hexes) and (structure, *hexes) not in self.ruins
        self.need(is_standing and not self.in_overrun, "there is no such target")
        if event["roll"] is None:
            is_close = volley[0][0].hex in hexes and structure != "town"
            self.need(self.rulings["cut-from-close"] and is_close, "only a unit in the hex needs no roll")
            result = "X"
        else:
            result = self._roll(event, strength, STRUCTURE_DEFENCE[structure])
        self.need(event["result"] == result, f"the result is {result}")
        if result == "X" or (result == "D" and structure == "town" and self.rulings["town-falls-to-d"]):
            self._demolish(structure, hexes)

    def _demolish(self, structure, hexes):
        self.take("demolish", structure=structure, hexes=hexes)
        self.ruins.add((structure, *hexes))
        for name, side in self.data["sides"].items():
            if "demolition" in side and hexes[0] in self.chart.zone(side["demolition"]["in"]):
                self.points[name] += side["demolition"].get(structure, 0)
        if structure == "stream-bridge":
            self.cut_links.add(frozenset(hexes))
            return
        self.cut_track(hexes[0])
        if structure != "track":
            self.cut_links |= {link for link in self.chart.links["roads"] if hexes[0] in link}
        if structure == "river-bridge":
            self.flooded.add(hexes[0])
            for unit in [unit for side in self.data["sides"] for unit in self.stack(side, hexes[0])]:
                if unit.is_ogre:
                    lost = self.events[0].get("lost", 0) if unit.treads else 0
                    self.need(min(4, unit.treads) <= lost <= 24, "an Ogre on a fallen bridge loses four dice of treads")
                    self.damage(unit, "treads", lost)
                elif unit.fate == "in play":
                    self.destroy(unit)
