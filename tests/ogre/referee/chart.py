"""The map and the printed tables."""

from fractions import Fraction

COMBAT = {
    "1:2": "NE NE NE NE D X",
    "1:1": "NE NE D D X X",
    "2:1": "NE D D X X X",
    "3:1": "D D X X X X",
    "4:1": "D X X X X X",
    "5:1": "X X X X X X",
}
CLASSES = ("infantry", "gev", "light", "heavy", "ogre")
ENTERING = {
    "clear": ("1", "1", "1", "1", "1"),
    "crater": ("no", "no", "no", "no", "no"),
    "forest": ("1", "2 stop disabled", "2", "1", "1"),
    "swamp": ("1", "2 stop disabled", "2 stop disabled", "2 stop stuck", "2 stop stuck"),
    "town": ("1", "2 stop", "2", "2", "2"),
    "rubble": ("1", "2 stop disabled", "2 stop disabled", "2 stop stuck", "1"),
    "water": ("2", "1", "no", "no", "2"),
}
INFANTRY_COVER = {"forest": 2, "swamp": 2, "rubble": 2, "town": 3}
STRUCTURE_DEFENCE = {"town": 4, "stream-bridge": 6, "river-bridge": 8, "track": 4}


def odds_of(attack, defence):
    """The column, or None under 1:2."""
    ratio = Fraction(attack) / defence if defence else 5
    return None if not attack or ratio < 0.5 else "1:2" if ratio < 1 else f"{min(int(ratio), 5)}:1"


def result_of(odds, roll):
    return COMBAT[odds].split()[roll - 1]


class Chart:
    """Hexes go by their printed numbers. Odd columns sit half a hex south."""

    def __init__(self, scenario):
        board, self.scenario, self.zones = scenario.board, scenario, {}
        self.labels = [board.label(hex) for hex in range(len(board))]
        self.terrain = dict(zip(self.labels, (list(board.style.terrain)[n] for n in board.terrain), strict=True))
        kinds = ("roads", "railways", "ridges", "streams", "beaches")
        self.links = {k: {frozenset(self.labels[h] for h in pair) for pair in board.links.get(k, [])} for k in kinds}
        self.routed = {hex for kind in ("roads", "railways") for link in self.links[kind] for hex in link}
        self.bridges = {
            hex
            for hex in self.routed
            if self.terrain[hex] == "water"
            and any(sum(hex in link for link in self.links[kind]) > 1 for kind in ("roads", "railways"))
        }

    def zone(self, names):
        if tuple(names) not in self.zones:
            self.zones[tuple(names)] = {self.labels[hex] for hex in self.scenario.places.mask(names).nonzero()[0]}
        return self.zones[tuple(names)]

    @staticmethod
    def distance(start, end):
        across = int(end[:2]) - int(start[:2])
        down = int(end[2:]) - int(end[:2]) // 2 - int(start[2:]) + int(start[:2]) // 2
        return (abs(across) + abs(down) + abs(across + down)) // 2

    def going(self, movement, hex):
        """The chart's words for entering a hex across country."""
        return ENTERING[self.terrain[hex]][CLASSES.index(movement)].split()

    def is_built(self, structure, hexes):
        link = frozenset(hexes)
        return {
            "town": self.terrain[hexes[0]] == "town",
            "river-bridge": hexes[0] in self.bridges,
            "stream-bridge": link in self.links["streams"] and link in self.links["roads"] | self.links["railways"],
            "track": any(hexes[0] in rail for rail in self.links["railways"]),
        }[structure]
