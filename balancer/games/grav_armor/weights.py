"""What the players weigh. An even chance of destroying an ordinary tank scores about 180."""

from balancer.kernel.records import I32, Record
from balancer.kernel.state import feature

WHOLE_SHIFT = 4
WHOLE = 1 << WHOLE_SHIFT
"""A weight that scales something counts in sixteenths."""


class Weights(Record):
    # Where to stop
    advance: I32 = feature("Each hex nearer to the goal.", 26, 2, 80)
    urgency: I32 = feature("Added to advance, in full when no turn is to spare.", 50, 0, 120, novice=25)
    caution: I32 = feature("The loss expected from guns that have yet to fire, in sixteenths.", 14, 0, 48, novice=5)
    cargo: I32 = feature("Added to caution, for a carrier or ship with passengers.", 0, -16, 48)
    desperation: I32 = feature("The sixteenths of caution given up by the last turn, if losing.", 12, 0, 16)
    exposure: I32 = feature("The loss expected next turn, from guns that stay put, in sixteenths.", 3, 0, 24, novice=0)
    shot: I32 = feature("The best shot from there in the next phase, in sixteenths.", 20, 0, 63)
    cover: I32 = feature("Each point of cover.", 15, 0, 80, novice=0)
    crowding: I32 = feature("Each friend in the hex, whom one salvo could also hit.", 60, 0, 300, novice=0)
    closeness: I32 = feature("Each hex nearer to the nearest enemy.", 0, -40, 40)
    flight: I32 = feature("Each hex nearer to the enemy that a flight ends, unable to fire.", 14, 0, 120, novice=3)
    capture: I32 = feature("Standing in an objective.", 250, 50, 1000)
    garrison: I32 = feature("The sixteenths of capture that joining friends in an objective is worth.", 2, -12, 16)
    search: I32 = feature("Standing next to a hidden counter.", 60, 0, 300)
    ambush: I32 = feature("Staying hidden: a move or a shot must be worth more than this.", 90, 0, 400, novice=0)
    elude: I32 = feature("The sixteenths by which units that may hide, and whose loss counts, keep away.", 6, 0, 16)
    entry: I32 = feature("Entering the map now, for a unit that may be held back.", 200, 0, 600)
    # Which goal. 32 is a turn's journey in a game of eight turns.
    take: I32 = feature("The appeal of an objective to be taken.", 130, 0, 500)
    defended: I32 = feature("Added to take, for each enemy near it.", 0, -60, 80)
    guard: I32 = feature("The appeal of an objective to be kept.", -10, -200, 150)
    threatened: I32 = feature("Added to guard, for each enemy near it or soon to enter there.", 12, -10, 30)
    vacant: I32 = feature("Added to the appeal of an empty objective, for the first unit sent.", 60, 0, 400)
    foothold: I32 = feature("Added to the appeal of any objective, for infantry and what carries it.", 30, -100, 200)
    engage: I32 = feature("The appeal of any enemy unit.", -40, -200, 100)
    hunt: I32 = feature("Added to engage, for an enemy whose loss alone meets a condition.", 180, 0, 800)
    intercept: I32 = feature("Added to engage, for a starfield that the enemy withdraws from.", 260, 0, 600)
    suspect: I32 = feature("Added to engage, for a hidden counter whose loss might count.", 20, -60, 240)
    outrange: I32 = feature("Added to engage, for each hex by which the unit outranges that enemy.", 20, -30, 120)
    spread: I32 = feature("Taken from a goal's appeal for each unit already sent.", 10, 0, 50)
    journey: I32 = feature("What the way to a goal takes from its appeal, in sixteenths.", 14, 2, 40)
    flank: I32 = feature("The appeal of goals at the south or east end of the map.", 0, -160, 160)
    stand_off: I32 = feature("The hexes that guards and the rearguard may be from what they cover.", 2, 0, 16)
    # Fire
    stake: I32 = feature("The worth of a unit whose loss alone meets a condition; a tank is 10.", 50, 0, 200)
    evict: I32 = feature("Added to the worth of an enemy in an objective; more toward the end.", 15, 0, 100, novice=0)
    patience: I32 = feature("The sixteenths of its usual shot that a gun waits for, early on.", 20, 0, 56, novice=0)
    parting: I32 = feature("As patience, for a target that may be about to get away.", 14, 0, 56, novice=0)
    reserve: I32 = feature("Added to what a shot must be worth, while a ship has yet to move.", 0, 0, 600, novice=0)
    # Carriers and ships
    dismount: I32 = feature("The hexes from the goal or the enemy at which infantry gets out.", 3, 0, 8)
    drop: I32 = feature("The turn on which an assault from orbit goes down.", 1, 1, 8)
    boarding: I32 = feature("Reaching a ship or a passenger; for a ship, each unit in reach.", 200, 20, 600)
    evade: I32 = feature("For the loaded and those leaving: each hex further from the enemy.", 10, 0, 100, novice=0)
    rearguard: I32 = feature("The percentage of a withdrawing force that stays to delay.", 30, 0, 100)
    release: I32 = feature("The turns left when the rearguard too runs for the ships.", 3, 0, 8)
    # Set-up
    depth: I32 = feature("Each hex between the enemy's start and a city or fort.", 12, -24, 24)
    haven: I32 = feature("Each hex between the enemy's start and the objective that a unit sets up by.", 0, -24, 24)
    seclusion: I32 = feature("Each hex between a hidden counter and the objective that it is given.", -10, -40, 40)
    forward: I32 = feature("Each hex nearer to the enemy's start that a unit sets up.", 4, -24, 24)
