"""The smallest game that uses the whole kernel. Each phase a unit may step one hex, then shoot once."""

TITLE = "Duel"
