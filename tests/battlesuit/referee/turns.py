"""Sections 5, 8.03 and 9: setting up, the order of a turn, morale, and the things that units do."""

from collections import Counter

from .field import point
from .moves import Moves
from .table import Sheet, Unit

COMMAND, SHOCK, FIRST_SHOTS, OPENING, SHAKEN, PANIC, OTHERS, CLOSING = range(8)


class Referee(Moves):
    """`Referee(scenario, events).watch()` raises Foul at the first breach of the rules.

    `decided(referee)` gives the result if the game should stop after a phase. `watch` returns it for the last.
    """

    def watch(self, decided=lambda referee: None):
        self.stage, self.acting, self.result = COMMAND, None, None
        self.commanders, self.leaderless, self.entered, self.counters = {}, Counter(), Counter(), Counter()
        self.sites = {}
        while self.events:
            self.event = event = self.events.popleft()
            if event["event"] == "points":
                if not self.coming("points"):
                    self.end_phase()
                    self.result = decided(self)
                continue
            self.require(self.result is None, "7.00: the game is over")
            handler = getattr(self, f"on_{event['event']}", None)
            self.require(handler, "nothing caused this")
            handler(event, self.units.get(event.get("unit")))
        return self.result

    def reach(self, stage):
        """5.00: the steps come in order, and none is skipped for a man who must roll."""
        self.require(stage >= self.stage, "5.00: out of order")
        for step, mind in ((SHOCK, "shock"), (PANIC, "panic")):
            if self.stage <= step < stage:
                waiting = [it for it in self.of_side(self.side) if it.is_figure and it.mind == mind]
                self.require(all(it.turn.checked for it in waiting), f"6.042: a man in {mind} has not rolled")
        self.stage = stage

    def act(self, unit, troubled=False):
        """5.01: one unit at a time, and never the same one again."""
        self.require(unit.side == self.side and unit.is_figure, "5.00: not a unit of the side to move")
        self.require(troubled or unit.mind == "steady", "6.042: he is in shock or panic")
        self.reach(SHAKEN if unit.turn.shaken else OTHERS)
        if self.acting is not unit:
            self.require(not unit.turn.finished, "5.01: he has already acted")
            self.acting, unit.turn.finished = unit, True

    def on_muster(self, event, _):
        kind = event["kind"]
        role = self.rules["units"][kind]["role"]
        self.units[event["unit"]] = Unit(event["unit"], event["side"], event["group"], kind, kind, role)

    def on_cover(self, event, _):
        at, side = point(event["hex"]), event["side"]
        self.counters[side] += 1
        self.require(self.turn == 0 and self.counters[side] <= self.option(side, "hard-cover"), "9.04: too many")
        self.require(self.field.cover.get(at) in (None, "woods"), "B36: one to a point")
        self.field.cover[at] = "hard-cover"

    def on_place(self, event, unit):
        group, at = self.group_of(unit), point(event["hex"])
        self.require(unit.fate == "waiting" and bool(group["enter"]) == (self.turn > 0), "9.00: not now")
        self.require(
            at in self.zone(group["enter"] + group["set-up"] + group["at"].get(unit.kind, [])), "9.00: not here"
        )
        self.require(self.can_jump(unit) or not event["jump"], "4.06: it cannot fly")
        self.require(not event["on_top"] or self.field.can_stand_on(at), "2.02: nothing to stand on")
        unit.fate, unit.at, unit.jump, unit.on_top = "on map", at, event["jump"], event["on_top"]
        if unit.role == "bunker":
            self.field.cover[at] = "bunker"
        if (
            unit.role == "suit"
            and self.coming("place")
            and self.events[1].get("unit") == unit.id != self.events[0]["unit"]
        ):
            weapon = self.units[self.events[0]["unit"]]
            if weapon.role == "weapon" and self.events[1]["event"] == "take":
                self.expect("place", weapon, hex=event["hex"], side=unit.side)
                self.expect("take", unit, target=weapon.id)
                weapon.fate, weapon.carrier, unit.weapon = "on map", unit, weapon
                unit.turn.load = self.value(weapon, "move")
        if self.turn:
            self.entered[self.turn, unit.side, unit.group] += 1
            wave = group.get("first-wave", 999) if self.turn == group["arrives"] else 999
            self.require(self.turn >= group["arrives"], "9.00: too early")
            self.require(self.entered[self.turn, unit.side, unit.group] <= wave, "9.04: too many at once")
            self.act(unit)
            unit.turn.moved, unit.turn.spent = True, 1 if unit.jump else self.field.entry_cost(at)
            self.answers(unit)

    def on_phase(self, event, _):
        first, sides = self.rules["first"], list(self.rules["sides"])
        self.require(
            event["side"] != self.side and (self.side or first in (event["side"], "random")), "5.00: whose turn"
        )
        self.require(
            self.side or all(self.group_of(it)["enter"] or it.fate == "on map" for it in self.units.values()), "9.00"
        )
        self.side, self.turn, self.stage, self.acting = event["side"], event["turn"], COMMAND, None
        self.enemy = sides[1 - sides.index(self.side)]
        for unit in self.units.values():
            unit.turn = Sheet(load=self.value(unit.weapon, "move") if unit.weapon else 0)
        commander = self.commanders.get(self.side)
        self.leaderless[self.side] += bool(commander) and commander.fate in ("destroy", "exit")

    def on_command(self, _, unit):
        """8.03"""
        old = self.commanders.get(unit.side)
        fit = (
            self.rules["units"][unit.built]["commands"] and unit.mind == "steady" and unit.fate in ("waiting", "on map")
        )
        self.require(
            fit and self.stage == COMMAND and self.option(unit.side, "command-control"), "8.03: not he, or not now"
        )
        if old:
            gone = old.fate in ("destroy", "exit")
            self.require(self.leaderless[unit.side] > 2 if gone else old.mind == "steady", "8.03: too soon")
        self.commanders[unit.side], self.leaderless[unit.side] = unit, 0

    def on_morale(self, event, man):
        """6.042"""
        self.require(
            man.side == self.side and man.mind == event["check"] and not man.turn.checked, "6.042: no roll is due"
        )
        self.reach(SHOCK if man.mind == "shock" else PANIC)
        commander = self.commanders.get(man.side, man)
        penalty = commander is not man and (commander.fate in ("destroy", "exit") or commander.mind != "steady")
        result = self.rules["morale"][man.mind][f"roll-{self.die(event) - penalty}"]
        self.require((event["result"], event["modifier"]) == (result, -penalty), f"6.042: {result}")
        man.turn.checked, man.turn.shaken = result != "panic", result == "shaken"
        man.mind = {"stunned": "shock", "shock": "shock", "shaken": "steady", "recovery": "steady"}.get(result, "panic")
        if man.mind == "shock":
            man.turn.hit, man.turn.points_allowed = True, 0
        if result == "shock" and man.jump and self.coming("move", unit=man.id):
            self.move(self.expect("move", man))
        fit = {"paranoia": self.paranoia, "berserk": self.berserk, "fright": self.fright, "self-destruct": self.remove}
        fit.get(result, bool)(man)
        man.turn.finished = event["check"] == "panic" and result != "recovery"

    def on_move(self, event, unit):
        self.act(unit, troubled=unit.mind == "shock" and unit.turn.hit)
        self.move(event)

    def on_attack(self, event, unit):
        if event["moment"] != "own-turn":
            self.require(event["moment"] != "interrupt", "B14: nobody has just stepped or fired")
            self.reach(OPENING if event["moment"] == "opening" else CLOSING)
            self.reaction_shot(event)
            return
        self.require(self.units[event["target"]].side != unit.side, "6.04: only panic turns a man on his friends")
        if unit.jump and self.stage <= FIRST_SHOTS and not unit.turn.shots:  # 5.022
            self.require(unit.side == self.side and unit.is_figure and unit.mind == "steady", "5.022: not he")
            self.reach(FIRST_SHOTS)
        else:
            self.act(unit)
        self.own_shot(event)
        self.answers(unit)

    def on_target(self, event, unit):
        """6.05"""
        sheet, target = unit.turn, self.units[event["target"]]
        self.act(unit)
        self.require(not (sheet.moved or sheet.shots or sheet.targeting or sheet.shaken or sheet.hit), "6.05: not he")
        self.require(target.is_target and target.side != unit.side and self.field.sees(unit, target), "6.05: no sight")
        sheet.targeting = target

    def on_take(self, event, man):
        """3.03, B11"""
        weapon = self.units[event["target"]]
        giver = weapon.carrier
        parties = [it for it in (man, giver) if it and (it is self.acting or not it.turn.finished)]
        self.require(parties and man.side == self.side and self.stage < CLOSING, "B11: in either's move")
        self.require(man.role == "suit" and man.is_figure and man.mind == "steady" and not man.weapon, "6.08: not he")
        self.require(weapon.role == "weapon" and weapon.fate == "on map" and weapon.side == man.side, "3.03: not that")
        self.require(
            (giver or weapon).at == man.at and not man.jump and not (giver and giver.jump), "B11: not from there"
        )
        if not man.turn.load:
            man.turn.load = self.value(weapon, "move")
            self.require(man.turn.spent <= self.value(man, "move") + man.turn.load, "B11: he cannot pay for it")
        if giver:
            self.part_from_weapon(giver)
        man.weapon, weapon.carrier = weapon, man

    def on_drop(self, event, man):
        if self.acting is not man:  # Putting it down is free, so it need not be next to the rest of his move.
            self.require(man.side == self.side and man.mind == "steady" and not man.turn.finished, "6.08: not now")
        self.require(man.weapon is self.units[event["target"]] and not man.jump, "6.08: never in the air")
        self.part_from_weapon(man)

    def on_exit(self, _, unit):
        self.act(unit)
        self.require(unit.at in self.zone(self.option(unit.side, "exits")), "4.04: not from here")
        self.require(self.can_pay_to_leave(unit), "4.04: he has not the movement")
        self.events.appendleft(self.event)
        self.remove(unit, "exit")

    def on_wreck(self, _, man):
        """9.03, B34"""
        self.act(man)
        sheet, field, here = man.turn, self.field, [it for it in self.units.values() if it.at == man.at]
        self.require(man.role == "suit" and not (sheet.shots or sheet.hit or sheet.targeting), "9.03: not he")
        self.require(man.jump == 0 or (man.jump == 1 and self.rulings["bunker-from-air"]), "B34: from too high")
        bunkers = [it for it in here if it.role == "bunker" and it.fate == "on map"]
        self.require(any(it.side != man.side for it in bunkers), "9.03: there is no enemy bunker")
        sheet.shots, sheet.wrecked = [None], True
        for unit in [it for it in here if it in bunkers or (it.is_target and field.cover_of(it) and it is not man)]:
            self.remove(unit)
        field.cover.pop(man.at)
        if man.at in field.printed:
            field.cover[man.at] = field.printed[man.at]
        for unit in here:
            unit.on_top &= field.can_stand_on(man.at)
        self.answers(man)

    def is_beaten(self, side):
        """B30"""
        men = [
            it for it in self.of_side(side) if it.fate in ("waiting", "on map") and it.role not in ("weapon", "bunker")
        ]
        return not any(self.value(it, "attack") for it in men)

    def leftovers(self):
        beaten = [side for side in self.rules["sides"] if self.is_beaten(side)]
        lost = self.rules["leftovers-lost"] and len(beaten) == 1
        return [it for it in self.of_side(beaten[0]) if it.is_target] if lost else []

    def on_destroy(self, event, unit):
        self.reach(CLOSING)
        self.require(unit in self.leftovers(), "B36: nothing destroyed it")
        self.events.appendleft(event)
        self.remove(unit)

    def holders(self, at):
        men = [it for it in self.units.values() if it.is_figure and it.role != "drone" and it.at == at]
        return {it.side for it in men if not it.jump and it.mind == "steady"}

    def on_site(self, event, _):
        at = point(event["hex"])
        self.require(self.turn == 0 or self.holders(at) == {event["side"]}, "an objective goes to its only occupier")
        self.sites[event["objective"]] = at, event["side"]

    def end_phase(self):
        self.reach(CLOSING)
        self.require(not self.leftovers(), "B36: the loser's leftovers are lost")
        for at, holder in self.sites.values():
            self.require(len(self.holders(at)) != 1 or self.holders(at) == {holder}, "the objective changes hands")
        for unit in self.of_side(self.side):
            group = self.group_of(unit)
            if (
                unit.fate == "waiting"
                and unit.role != "weapon"
                and self.turn >= group["arrives"]
                and not group["may-wait"]
            ):
                full = self.entered[self.turn, unit.side, unit.group] == group.get("first-wave")
                self.require(full and self.turn == group["arrives"], "B12: it must enter")
