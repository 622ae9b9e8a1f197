"""The sizes that the kernel is built for. Scenarios past them are refused on loading."""

SIDES = 2
MAX_COLUMNS = 80
MAX_ROWS = 80
"""With MAX_COLUMNS, keeps every distance within an int8."""
MAX_HEXES = 4064
HEX_SLOTS = 4096
"""The length of an array in a game's state that has an entry for every hex and for NOWHERE."""
NOWHERE = HEX_SLOTS - 1
"""Stands for a hex off the map, or for no hex."""
MAX_SIDE_UNITS = 512
UNIT_SLOTS = SIDES * MAX_SIDE_UNITS
NOBODY = UNIT_SLOTS
"""Stands for no unit. It is not a valid index."""
MAX_KINDS = 96
MAX_GROUPS = 60
MAX_SITES = 32
MAX_TURNS = 500
MAX_LEVELS = 40
MAX_COUNTERS = 64
MAX_NESTING = 20
POINT = 100
"""Victory points and unit costs are kept in hundredths."""
