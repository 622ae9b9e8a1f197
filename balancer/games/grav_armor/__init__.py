"""Grav Armor (Dwarfstar, 1982), reconstructed. docs/grav-armor.md says which rules are stand-ins."""

TITLE = "Grav Armor"
