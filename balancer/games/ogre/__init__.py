"""OGRE and G.E.V., as one game with rule switches. docs/ogre.md has its rulings and keys."""

TITLE = "OGRE and G.E.V."
