"""Section 6 and the optional rules: attacks and what comes of them."""

from .field import distance
from .table import Table


class Fire(Table):
    def modifiers(self, firer, target, reaction, spillover):
        """6.04"""
        numbers, field = self.rules["modifiers"], self.field
        seen, cover = field.sees(firer, target), field.cover_of(target)
        shaken = firer.turn.shaken and not reaction
        found = {"ecm": -self.value(target, "ecm") - (self.value(target.weapon, "ecm") if target.weapon else 0)}
        if not (reaction or shaken or spillover) and any(it.turn.targeting is target for it in self.units.values()):
            found["targeted"] = numbers["targeted"]
        if seen and field.feet(target) < field.feet(firer):
            found["height"] = numbers["downhill"]
        if seen and field.feet(target) > field.feet(firer) and not target.jump:
            found["height"] = numbers["uphill"]
        if cover:
            found["cover"] = self.rules["cover"][cover]["modifier"]
        found["range"] = -len(range(numbers["range-step"], distance(firer.at, target.at), numbers["range-step"]))
        applies = {"reaction": reaction, "shaken": shaken, "spillover": spillover, "no-sight": not (seen or spillover)}
        applies["detection"] = self.option(firer.side, "improved-detection")
        found |= {name: numbers[name] for name, true in applies.items() if true}
        return seen, {name: number for name, number in found.items() if number}

    def shot(self, event):
        """An attack by a unit that was entitled to make one, with its spillover."""
        firer, target = self.units[event["unit"]], self.units[event["target"]]
        self.require(target.is_target and target is not firer, "6.04: the defender is on the map")
        self.require(self.value(firer, "attack") > 0, "6.02: it has no weapon")
        self.require(not event["spillover"], "6.09: spillover without an attack")
        if event["heavy"]:
            self.require(firer.weapon and not self.value(firer, "damaged"), "6.08: only a whole suit that carries it")
        basic = self.value(firer.weapon if event["heavy"] else firer, "attack")
        others = [it for it in self.units.values() if it.at == target.at and it.is_target and it not in (firer, target)]
        self.resolve(event, firer, target, basic)
        for other in others:
            spill = self.expect("attack", firer, target=other.id, spillover=True, moment=event["moment"])
            self.resolve(spill, firer, other, basic)

    def resolve(self, event, firer, target, basic):
        """6.041"""
        seen, modifiers = self.modifiers(firer, target, event["moment"] != "own-turn", event["spillover"])
        self.require(event["seen"] == seen, "6.07: line of sight")
        self.require(event["modifiers"] == {"attack": basic, **modifiers}, f"6.04: {basic} and {modifiers}")
        strength, cell = basic + sum(modifiers.values()), "NE"
        if strength >= 0:
            self.require(event["roll"] in range(2, 13), "6.041: two dice")
            cell = self.rules["combat"][f"strength-{min(strength, 10)}"][f"roll-{event['roll']}"]
        self.require((event["strength"], event["result"]) == (strength, cell), f"6.041: {cell}")
        damage = int(cell[1]) if cell[0] == "-" else 0
        if cell == "X" or (cell != "NE" and target.role == "unarmored") or (damage and target.role != "suit"):
            self.remove(target)
        elif damage:
            self.damage(target, damage)
        if "S" in cell and target.fate == "on map" and target.role == "suit" and target.mind == "steady":
            self.expect("shock", target)
            target.mind = "shock"
            self.stop(target)

    def damage(self, man, amount):
        if man.weapon:  # 6.08
            roll = self.die(self.expect("weapon-roll", man))
            if roll <= 3:
                self.remove(self.part_from_weapon(man))
            if roll in (2, 3):
                return
        after = self.value(man, "damage")[amount - 1]
        dead = after == "X"
        if not dead and self.option(man.side, "suit-integrity"):  # 8.02
            lightly = not self.value(man, "damaged") and after == self.value(man, "damage")[0]
            dead = self.die(self.expect("breach-roll", man)) <= 2 if lightly else True
        if dead:
            if man.weapon:
                self.expect("drop", man, target=self.part_from_weapon(man).id)
            self.remove(man)
        else:
            man.kind = self.expect("change", man, kind=after)["kind"]
            self.stop(man)

    def stop(self, man):
        """4.07, 4.08, 6.055"""
        sheet = man.turn
        sheet.hit, sheet.targeting = True, None
        sheet.points_allowed = min(sheet.points_allowed, 1 if sheet.moved else 0)

    def own_shot(self, event):
        """6.01, 6.051, 6.06, 6.08"""
        firer = self.units[event["unit"]]
        sheet, weapon = firer.turn, firer.weapon if event["heavy"] else None
        self.require(not sheet.hit and not sheet.wrecked, "4.08: he may not fire")
        self.require(len(sheet.shots) < (1 if sheet.moved or sheet.targeting else 2), "6.06: one shot too many")
        self.require(sheet.targeting in (None, self.units[event["target"]]), "6.051: only at the enemy targeted")
        self.require(all(used is weapon for used in sheet.shots), "6.08: one weapon a turn")
        if weapon:
            self.require(len(weapon.turn.shots) == len(sheet.shots), "6.08: another man has fired it this turn")
            weapon.turn.shots.append(weapon)
        sheet.shots.append(weapon)
        self.shot(event)

    def reaction_shot(self, event):
        """5.02"""
        firer, target = self.units[event["unit"]], self.units[event["target"]]
        self.require(firer.side != self.side == target.side and firer.is_figure, "5.02: at the side that is moving")
        self.require(firer.mind == "steady" and not firer.turn.reacted, "5.02: once, and not in shock or panic")
        self.require(self.rulings["heavy-reaction"] or not event["heavy"], "B16: no heavy weapons")
        self.require(target.turn.moved or target.turn.shots or target.jump, "5.02: he has neither moved nor fired")
        firer.turn.reacted = True
        self.shot(event)

    def answers(self, unit):
        """5.02: reaction fire at the unit that has just stepped or fired."""
        while self.coming("attack", moment="interrupt"):
            self.event = self.events.popleft()
            self.require(self.event["target"] == unit.id, "B14: only the acting unit")
            self.reaction_shot(self.event)
