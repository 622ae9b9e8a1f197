"""Section 4, and the moves that panic forces on a man."""

from .field import CLOCKWISE, HIGH, around, distance, plus, point
from .fire import Fire


class Moves(Fire):
    def can_jump(self, unit):
        return unit.role == "suit" or (unit.role == "drone" and self.rulings["drones-fly"])

    def points_left(self, unit):
        return max(self.value(unit, "move") + unit.turn.load - unit.turn.spent, 0)

    def price(self, unit, to, jump, on_top=False):
        """The movement points for one step or change of height, or None if the rules forbid it."""
        sheet, field = unit.turn, self.field
        if to not in field.level or distance(unit.at, to) > min(1, sheet.points_allowed):
            return None
        travels, price = to != unit.at, None
        if unit.jump and not jump:  # 4.062
            if (sheet.hit or not sheet.jumped) and (field.can_stand_on(to) or not on_top):
                price = travels + (0 if on_top or unit.mind == "shock" else field.entry_cost(to) - 1)
        elif on_top:
            return None
        elif jump and not unit.jump:  # 4.06, 4.08
            price = 1 if self.can_jump(unit) and not sheet.landed and not sheet.hit else None
        elif travels:  # 4.00, 4.01, 4.063
            price = 1 if jump else field.entry_cost(to)
        elif not sheet.hit and (jump != unit.jump or unit.on_top):  # 4.064, B7
            price = 1
        return price if price is not None and price <= self.points_left(unit) else None

    def move(self, event):
        unit, to = self.units[event["unit"]], point(event["hex"])
        sheet = unit.turn
        self.require(not sheet.targeting and len(sheet.shots) < 2, "6.05, 6.06: he may not move")
        self.require(event["jump"] in (HIGH, *range(9)), "4.06: no such height")
        self.require(event["cost"] == self.price(unit, to, event["jump"], event["on_top"]), "4.00: this move")
        straight_up = to == unit.at and not unit.jump and event["jump"]
        sheet.spent, sheet.moved = sheet.spent + event["cost"], True
        sheet.points_allowed -= to != unit.at
        sheet.jumped |= bool(event["jump"] and not unit.jump)
        sheet.landed |= bool(unit.jump and not event["jump"])
        unit.at, unit.jump, unit.on_top = to, event["jump"], event["on_top"]
        if not (straight_up and self.coming("attack", unit=unit.id)):  # 5.022
            self.answers(unit)

    def can_pay_to_leave(self, unit):
        """4.04"""
        sheet, price = unit.turn, 1 if unit.jump else self.field.entry_cost(unit.at)
        free = sheet.points_allowed and not sheet.targeting and len(sheet.shots) < 2
        return free and price <= self.points_left(unit)

    def forced_move(self, man, to, jump, on_top=False):
        """If he can make this move, he must."""
        if man.fate != "on map" or self.price(man, to, jump, on_top) is None:
            return False
        self.require(self.coming("move", unit=man.id) and point(self.events[0]["hex"]) == to, f"6.042: he goes to {to}")
        self.move(self.expect("move", man, jump=jump, on_top=on_top))
        return True

    def paranoia(self, man):
        others = [it for it in self.units.values() if it.is_figure and it is not man]
        if man.fate != "on map" or man.turn.hit or not self.value(man, "attack") or not others:
            return
        nearest = min(distance(man.at, it.at) for it in others)
        closest = [it for it in others if distance(man.at, it.at) == nearest]
        chances = {it.id: sum(self.modifiers(man, it, False, False)[1].values()) for it in closest}
        event = self.expect("attack", man, moment="own-turn")
        self.require(chances.get(event["target"]) == max(chances.values()), "6.042: the closest, and easiest to hit")
        self.own_shot(event)
        self.answers(man)

    def berserk(self, man):
        manner, direction = self.expect("berserk", man)["rolls"]
        jump = 0 if manner % 2 else HIGH
        if man.jump and not jump and not self.forced_move(man, man.at, 0):
            self.forced_move(man, man.at, 0, on_top=True)
        while man.fate == "on map" and not man.turn.hit:
            ahead = plus(man.at, CLOCKWISE[direction - 1])
            if ahead not in self.field.level and self.rulings["berserk-exits"] and self.can_pay_to_leave(man):
                self.remove(man)
            if not self.forced_move(man, ahead, jump):
                break
        self.paranoia(man)

    def fright(self, man):
        field = self.field
        if not man.jump and man.at in field.cover:
            self.forced_move(man, man.at, 0)
            return
        gaps = {at: distance(man.at, at) for at, cover in field.cover.items() if cover != "bunker"}
        least = min(gaps.values(), default=0)
        refuges = [at for at, gap in gaps.items() if gap == least]
        while refuges and man.at not in refuges and man.fate == "on map" and not man.turn.hit:
            ways = {to: [it for it in refuges if distance(to, it) < distance(man.at, it)] for to in around(man.at)}
            if not self.coming("move", unit=man.id):
                stuck = [to for to in ways if ways[to] and self.price(man, to, man.jump) is None]
                self.require(stuck, "6.042: he stops short of cover")
                return
            refuges = ways.get(point(self.events[0]["hex"]))
            self.require(refuges, "6.042: directly for the closest cover")
            self.move(self.expect("move", man))
            if field.cover_of(man):
                return
        if man.at in refuges and man.jump:
            self.forced_move(man, man.at, 0)
