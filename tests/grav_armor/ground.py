"""The referee's own geometry, from the rules' conventions. Hexes are (column, row)."""

import functools


def cell(label):
    return int(label[:2]), int(label[2:])


def axial(hex):
    column, row = hex
    return column - (row + row % 2) // 2, row


def hex_range(start, end):
    (q1, r1), (q2, r2) = axial(start), axial(end)
    return (abs(q1 - q2) + abs(r1 - r2) + abs(q1 - q2 + r1 - r2)) // 2


def _rounded(q, r):
    exact = q, r, -q - r
    near = [round(value) for value in exact]
    worst = max(range(3), key=lambda axis: abs(near[axis] - exact[axis]))
    near[worst] -= sum(near)
    return near[0] + (near[1] + near[1] % 2) // 2, near[1]


@functools.cache
def lines(start, end):
    """The hexes after the start, along the line nudged each way."""
    (q1, r1), (q2, r2), steps = axial(start), axial(end), hex_range(start, end)
    return [
        [
            _rounded(q1 + (q2 - q1) * step / steps + nudge, r1 + (r2 - r1) * step / steps + 2 * nudge)
            for step in range(1, steps + 1)
        ]
        for nudge in (1e-6, -1e-6)
    ]


class Ground:
    """The terrain of each hex, as the scenario's key gives it."""

    def __init__(self, scenario):
        board, self.key = scenario.board, scenario.spec.planets[scenario.spec.planet].as_written()
        colours = list(board.style.terrain)
        self.terrain = {cell(board.label(hex)): self.key[colours[board.terrain[hex]]] for hex in range(len(board))}

    def build_city(self, hex):
        self.terrain[hex] = self.key.get("city", self.terrain[hex])

    def cover(self, hex):
        return self.terrain[hex]["cover"]

    def veil(self, hex):
        return self.terrain[hex].get("detection", self.cover(hex))

    def detection_sum(self, start, end):
        """The lower of the two lines, of those that leave the map least."""
        tallies = [
            (sum(hex not in self.terrain for hex in line), sum(self.veil(hex) for hex in line if hex in self.terrain))
            for line in lines(start, end)
        ]
        return min(tallies)[1]
