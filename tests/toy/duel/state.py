from balancer.kernel.limits import SIDES, UNIT_SLOTS
from balancer.kernel.records import I8, I32, Array, Code, Record, array
from balancer.kernel.state import OWN_EVENTS, Core, Entry, Piece, Seat, feature


class Weights(Record):
    closing: I32 = feature("Each hex nearer to the goal.", 10, 0, 100)
    shot: I32 = feature("Having a target in range.", 30, 0, 200)
    danger: I32 = feature("Each enemy in whose range it stops.", 5, 0, 200, novice=0)


class Tactic(Code):
    MOVING = 0


class Player(Seat):
    weights: Weights


class Unit(Piece):
    pass


class State(Core):
    units: Array[Unit] = array(UNIT_SLOTS)
    players: Array[Player] = array(SIDES)


class Own(Code):
    UNUSED = OWN_EVENTS


class Event(Entry):
    parts: Weights
    roll: I8
