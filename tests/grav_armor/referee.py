"""Replays a log and checks every step against the rules. It imports nothing from the game."""

from .ground import cell, hex_range
from .timekeeper import GROUND, Timekeeper, insist


class Referee(Timekeeper):
    # Movement

    def enter(self, unit, hex):
        self.act(unit)
        insist(unit.role in GROUND and unit.type.move and not (unit.hidden or unit.disrupted), "cannot move")
        insist("stop" not in unit.costs, "moves after unloading")
        self.check_open(unit, hex)
        unit.costs.append(1 if unit.flew else self.ground.terrain[hex][unit.role])
        allowance = unit.type.move * (self.rulings.free_flight if unit.flew else 1)
        insist(len(unit.costs) == 1 or ("all" not in unit.costs and sum(unit.costs) <= allowance), "moves too far")
        unit.place, unit.hex, self.exposed = "map", hex, unit

    def on_move(self, event, unit):
        insist(unit.place == "map" and hex_range(unit.hex, cell(event["hex"])) == 1, "does not step to a neighbour")
        self.enter(unit, cell(event["hex"]))

    def on_fly(self, event, unit):
        self.act(unit)
        insist(unit.role == "grav" and self.rulings.free_flight and not unit.costs, "may not fly")
        unit.flew = unit.airborne = True

    def on_board(self, event, unit):
        carrier = self.units[event["target"]]
        insist(unit.role in GROUND and unit.side == carrier.side and not unit.hidden, "cannot be carried")
        insist(carrier.role == "dropship" or unit.role == "infantry", "only infantry rides in a carrier")
        if unit.place != "arriving":
            insist(unit.place == carrier.place == "map" and unit.hex == carrier.hex, "is not in its hex")
            insist(not (unit.flew or unit.disrupted or "stop" in unit.costs), "may not board")
            if carrier.role == "dropship":
                self.act(unit)
                insist(not carrier.airborne, "the ship has not landed")
            else:
                self.act(carrier)
                insist(not unit.acted and not carrier.costs, "loads too late")
        unit.place, unit.carrier, unit.acted = "aboard", carrier, unit.place != "arriving"
        insist(len(self.aboard(carrier)) <= carrier.holds, "is overloaded")

    def on_unload(self, event, unit):
        carrier = self.units[event["target"]]
        self.act(carrier)
        insist(unit.carrier is carrier and unit.place == "aboard" and carrier.place == "map", "is not aboard")
        insist(not carrier.flew and "lift" not in carrier.costs and cell(event["hex"]) == carrier.hex, "may not unload")
        carrier.costs.append("stop")
        carrier.airborne = False
        unit.place, unit.hex, unit.carrier, unit.acted, self.exposed = "map", carrier.hex, None, True, unit
        self.check_stack(unit.hex)

    def on_descend(self, event, unit):
        self.act(unit)
        insist(unit.role == "fighter" or (unit.role == "dropship" and unit.place == "orbit"), "may not come down")
        waits = self.rulings.wait_in_orbit and unit.role == "dropship" and unit.group.arrives == self.turn
        insist(not (waits or unit.costs) and unit.place in ("map", "orbit"), "may not come down yet")
        self.check_open(unit, cell(event["hex"]))
        unit.place, unit.hex, unit.airborne, self.exposed = "map", cell(event["hex"]), True, unit
        unit.costs.append("descend")

    def on_lift(self, event, unit):
        self.act(unit)
        insist(unit.role == "dropship" and unit.place == "map" and not unit.costs, "may not lift")
        unit.airborne, unit.costs, self.exposed = True, ["lift"], unit

    def on_orbit(self, event, unit):
        self.act(unit)
        insist(unit.place == "map" and unit.costs == ([] if unit.role == "fighter" else ["lift"]), "has not lifted")
        exits = self.spec.sides[unit.side].exits
        for passenger in self.aboard(unit) if exits and self.inside(exits, unit.hex) else []:
            passenger.place, self.owed[passenger] = "withdrawn", "exit"
        unit.place, unit.hex, unit.costs, self.exposed = "orbit", None, ["orbit"], None

    # Fire

    def check_shot(self, firer, weapon, target):
        insist(target.side == self.mover and target.place == "map" and not target.hidden, "is no target")
        distance = None if firer.role == "ortillery" else max(1, hex_range(firer.hex, target.hex))
        insist(distance is None or distance <= weapon.range, "is out of range")
        if not target.airborne:
            from_above = firer.role in ("ortillery", "fighter")
            total = self.ground.veil(target.hex) if from_above else self.ground.detection_sum(firer.hex, target.hex)
            insist(total <= firer.ew, "is not detected")
        if target.hex in self.cities.values() and distance != 1 and not target.airborne:
            defenders = [unit for unit in self.standing(target.hex) if unit.role != "fighter"]
            insist(not all(unit.group.sheltered or unit.role == "dummy" for unit in defenders), "the city is spared")
        return distance

    def declare(self, event, firer, weapon):
        """A shot's targets are all named before the first roll."""
        self.reach(event["moment"])
        insist(event["moment"] != "opening" or self.rulings.opening_fire, "there is no opening fire")
        insist(event["second"] in firer.unfired and weapon and weapon.attack and not firer.hidden, "is not ready")
        firer.unfired.remove(event["second"])
        rolls = [it for it in self.events[self.now : self.now + 40 * event["targets"]] if it["event"] == "attack"]
        targets = [self.units[it["target"]] for it in rolls[: event["targets"]]]
        insist(len(set(targets)) == event["targets"] and len({it.hex for it in targets}) == 1, "is no salvo")
        insist(len(targets) == 1 or weapon.weapon == "missile", "only missiles fire salvos")
        insist(event["moment"] != "interrupting" or self.exposed in targets, "does not interrupt the mover")
        self.salvo = [(firer, target, self.check_shot(firer, weapon, target), len(targets)) for target in targets]

    def hit_value(self, firer, weapon, target, distance, count, cover):
        bonuses = self.spec.bonuses
        value = firer.ew + weapon.attack + bonuses.salvo * (count - 1) - target.ew - target.type.defence - cover
        value += self.rulings.ortillery_adjustment if firer.role == "ortillery" else 0
        value += bonuses.beam if weapon.weapon == "beam" and target.role in ("hover", "infantry") else 0
        value += bonuses.bolt if weapon.weapon == "bolt" and target.role == "grav" else 0
        if distance == 1:
            value += (bonuses.laser if weapon.weapon == "laser" else 0) + (
                0 if firer.type.passive else firer.type.defence
            )
        return value

    def on_attack(self, event, firer):
        weapon = firer.type.second if event["second"] else firer.type
        if not self.salvo:
            self.declare(event, firer, weapon)
        declarer, target, distance, count = self.salvo.pop(0)
        insist(declarer is firer and distance == event["range"], "wrong range")
        cover = 0 if target.airborne else self.ground.cover(target.hex)
        value = self.hit_value(firer, weapon, target, distance, count, cover)
        insist(value == event["hit_value"] == sum(event["modifiers"].values()), f"the hit value is {value}")
        result = "destroyed" if event["roll"] in self.spec.firing[str(max(-10, min(10, value)))] else "miss"
        if result != "miss" and target.type.effects:
            line, net = self.spec.effects[target.type.effects].as_written(), event.get("effect_roll", 0) - cover
            reached = [
                name for name in ("destroyed", "loses-2-ew", "loses-1-ew", "disrupted") if net >= line.get(name, 99)
            ]
            result = [*reached, "no-effect"][0]
        insist(result == event["result"], f"the result is {result}")
        if result == "disrupted" and target.disrupted and self.rulings.disruption == "second destroys":
            result = "destroyed"
        for lost in [target, *self.aboard(target)] if result == "destroyed" else []:
            lost.place, self.owed[lost] = "doomed", "destroy"
        target.disrupted |= result == "disrupted"
        target.ew = max(0, target.ew - {"loses-1-ew": 1, "loses-2-ew": 2}.get(result, 0))

    def on_destroy(self, event, unit):
        insist(unit.place == "doomed", "nothing destroyed it")
        unit.place = "destroyed"
