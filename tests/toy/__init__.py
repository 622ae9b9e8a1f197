"""Importing this adds the game Duel, as dropping its folder into balancer/games would."""

from pathlib import Path

import balancer.games

SKIRMISH = Path(__file__).with_name("skirmish.toml")
balancer.games.__path__.append(str(SKIRMISH.parent))
