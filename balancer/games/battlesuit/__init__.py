"""Battlesuit (Steve Jackson, 1983): man-to-man combat in powered armor. docs/battlesuit.md has the rulings."""

TITLE = "Battlesuit"
