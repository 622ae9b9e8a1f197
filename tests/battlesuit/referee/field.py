"""The map and line of sight, worked as on paper: a straightedge over the points, and the LOS table."""

import functools
import math
from fractions import Fraction

CLOCKWISE = [(0, -1, 1), (1, -1, 0), (1, 0, -1), (0, 1, -1), (-1, 1, 0), (-1, 0, 1)]
HIGH = "high"


@functools.cache
def point(label):
    """Cube coordinates. Columns B, D, F… sit half a step south."""
    letters, row = label.split("-")
    column = functools.reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters, 0) - 1
    down = int(row) - column // 2
    return column, down, -column - down


def plus(a, b):
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def distance(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2]))


def around(at):
    return [plus(at, step) for step in CLOCKWISE]


@functools.cache
def straightedge(offset):
    """6.071: at each whole distance along the line, the closest point, or both if two are equally close."""
    length, found = distance((0, 0, 0), offset), []
    for step in range(1, length):
        x, y = offset[0] * step // length, offset[1] * step // length
        near = [(x + i, y + j, -x - i - y - j) for i in (0, 1) for j in (0, 1)]
        gaps = [sum((length * c - step * o) ** 2 for c, o in zip(it, offset, strict=True)) for it in near]
        found += [(step, it) for it, gap in zip(near, gaps, strict=True) if gap == min(gaps)]
    return found


class Field:
    def __init__(self, board, rules):
        names = list(board.style.terrain)
        points = [point(board.label(hex)) for hex in range(len(board))]
        self.level = dict(zip(points, board.height.tolist(), strict=True))
        self.printed = {at: names[kind] for at, kind in zip(points, board.terrain.tolist(), strict=True) if kind}
        self.covers, self.depth = rules["cover"], rules["rulings"]["cover-depth"]
        self.cover = dict(self.printed)

    def top(self, at):
        """A counter in woods keeps the woods' height, and a bunker is flush with whatever was there."""
        standing = self.printed.get(at) or self.cover.get(at)
        return self.level[at] + (self.covers[standing].get("height", 0) if standing else 0)

    def entry_cost(self, at):
        return self.covers[self.cover[at]]["cost"] if at in self.cover else 1

    def can_stand_on(self, at):
        return self.cover.get(at) in ("hard-cover", "bunker") and self.printed.get(at) != "woods"

    def cover_of(self, man):
        return None if man.jump or man.on_top else self.cover.get(man.at)

    def feet(self, man):
        if man.jump == HIGH:
            return math.inf
        return self.top(man.at) + man.jump if man.jump or man.on_top else self.level[man.at]

    def sees(self, a, b):
        length = distance(a.at, b.at)
        if length <= 1:
            return True
        if any(self.cover_of(man) and all(at in self.cover for at in around(man.at)) for man in (a, b)):
            return False
        if HIGH in (a.jump, b.jump):
            return True
        eye_a, eye_b = (self.feet(man) + (self.cover_of(man) != "bunker") for man in (a, b))
        ignored = [step for step, man in ((1, a), (length - 1, b)) if self.depth and self.cover_of(man)]
        for step, offset in straightedge(tuple(y - x for x, y in zip(a.at, b.at, strict=True))):
            at = plus(a.at, offset)
            if at in self.level:
                height = self.level[at] if step in ignored else self.top(at)
                if height >= min(eye_a, eye_b) and height - eye_a >= Fraction((eye_b - eye_a) * step, length):
                    return False
        return True
