"""Maps like the printed one, as far as the rulebook describes it."""

from typing import Any

import numpy as np

from balancer.scenario.maps import typed_grid

COLUMNS, ROWS = 23, 30
HILLS, WOODS, BUILDINGS = 9, 15, 14
LEVEL_SHARES = (0.27, 0.50, 0.70, 0.85, 0.95)
"""The share of the map that lies at or below each of levels 1 to 5."""
WOODED_SHARE = 0.19


def _lumps(random: np.random.Generator, places: np.ndarray, count: int, radii: tuple[float, float]) -> np.ndarray:
    centres = random.choice(places.ravel(), count, replace=False)
    spans = random.uniform(*radii, count)
    return np.exp(-((abs(places[..., None] - centres) / spans) ** 2)).sum(axis=-1)


def _honour_the_text(level: np.ndarray, cover: np.ndarray) -> None:
    """6.072: E-1 is on the edge of a wood, sees the clear point J-1, and sees neither D-7 nor E-7."""
    cover[:4, 2:5] = "W"
    cover[:2, 5:10] = "."
    level[:2, 4:10] = level[0, 4]


def like_the_printed_map(seed: int, columns: int = COLUMNS, rows: int = ROWS) -> dict[str, Any]:
    """Hills round a low centre, with woods and a few buildings and wrecks."""
    random = np.random.default_rng(seed)
    row, column = np.indices((rows, columns))
    places = column * np.sqrt(0.75) + 1j * (row + column % 2 / 2)
    scale = columns * rows / (COLUMNS * ROWS)
    rim = np.hypot(column / (columns - 1) - 0.5, row / (rows - 1) - 0.5)
    relief = _lumps(random, places, round(HILLS * scale), (3, 6)) * np.minimum(3 * rim, 1) ** 2 + 1.5 * rim
    level = 1 + np.searchsorted(np.quantile(relief, LEVEL_SHARES), relief)
    growth = _lumps(random, places, round(WOODS * scale), (1.2, 2.6)) + random.uniform(0, 0.25, places.shape)
    cover = np.where(growth > np.quantile(growth, 1 - WOODED_SHARE), "W", ".")
    cover.flat[random.choice(np.flatnonzero(cover == "."), round(BUILDINGS * scale), replace=False)] = "H"
    _honour_the_text(level, cover)
    cells = np.char.add(level.astype(str), cover).tolist()
    return {"title": f"Generated map {seed}", "grid": typed_grid(cells, lettered=True)}


GENERATORS = {"battlesuit": like_the_printed_map}
