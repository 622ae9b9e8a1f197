"""What a player weighs. "Harm" is the expected loss from one shot, from 0 to 63, read from the combat table."""

from balancer.kernel.records import I32, Record
from balancer.kernel.state import feature


class Weights(Record):
    # Where to end a move
    shot: I32 = feature("The harm of his best shot from there.", 5, 0, 32)
    standing: I32 = feature("That harm again if he stays put, to fire twice or to target.", 10, 0, 40, novice=2)
    pausing: I32 = feature("The same for a man who has somewhere to get to.", 3, 0, 40)
    rest: I32 = feature("Staying put, and so giving no opening for reaction fire.", 90, 0, 300, novice=0)
    spotting: I32 = feature("For an unarmed unit, having an enemy in sight.", 6, 0, 30)
    danger: I32 = feature("The harm that all enemies could do there, shared among his side.", 12, 0, 30, novice=1)
    worst: I32 = feature("The harm of the best enemy shot at him there.", 10, 0, 30, novice=1)
    care: I32 = feature("What a heavy weapon adds to that, in 16ths.", 12, 0, 32, novice=0)
    command_care: I32 = feature("What being the commander adds to it instead.", 24, 0, 48, novice=0)
    dread: I32 = feature("Quarters of the targeting bonus that he fears where any enemy sees him.", 4, 0, 8, novice=0)
    foresight: I32 = feature("Quarters of that bonus that he counts on for his own shots.", 2, 0, 4, novice=0)
    gate: I32 = feature("Each point of the best enemy shot at the point where he enters.", 100, 0, 300, novice=0)
    crossing: I32 = feature("The harm of reaction fire, for each open point on the way.", 2, 0, 10, novice=0)
    cover: I32 = feature("Each point of the cover's modifier.", 44, 0, 100)
    cohesion: I32 = feature("Each point too far from the middle of his side.", 3, 0, 20)
    crowding: I32 = feature("Each other unit on the point.", 250, 0, 1000, novice=50)
    flight: I32 = feature("Ending the move in the air.", 300, 0, 1000)
    whim: I32 = feature("Chance, which also breaks ties.", 2, 1, 16, novice=10)
    # What to make for
    closing: I32 = feature("Each point nearer the enemy, for a side that must attack.", 14, 0, 120)
    press: I32 = feature("What each turn adds to that, in quarters.", 4, 0, 40)
    sally: I32 = feature("Each point nearer the enemy, for a side that wins by waiting.", 2, 0, 120)
    standoff: I32 = feature("The distance at which he stops closing.", 36, 0, 40)
    heavy_closing: I32 = feature("How keen heavy weapons are to go forward, in 16ths of the others.", 10, 0, 32)
    command_closing: I32 = feature("The same for the commander.", 4, 0, 32, novice=16)
    advance: I32 = feature("Each point nearer an exit, a bunker or an objective.", 50, 5, 200)
    urgency: I32 = feature("What is added to that when the clock leaves no time to spare.", 130, 0, 300, novice=60)
    haste: I32 = feature("His timetable: 16 to be early, 0 in time to win, -16 for the last turn.", 0, -16, 16)
    set_off: I32 = feature("Those who are to exit fight until they need this pace, in 16ths.", 8, 0, 15, novice=0)
    flank: I32 = feature("The line of approach or defence, from -100 (far left) to 100 (far right).", 0, -100, 100)
    flank_pull: I32 = feature("Each point away from that line, in set-up and the first turns.", 4, 0, 40)
    flank_turns: I32 = feature("The turns over which that pull fades.", 4, 1, 24)
    salvage: I32 = feature("How far a man goes for a heavy weapon that nobody can fire.", 5, 0, 12, novice=0)
    break_off: I32 = feature("The side withdraws below this percentage of the enemy's firepower.", 15, 0, 50)
    # Fire
    support: I32 = feature("What targeting adds to the shots of those yet to fire.", 14, 0, 48, novice=2)
    discipline: I32 = feature("The least harm for which a man who has not moved gives himself away.", 2, 0, 24)
    reaction: I32 = feature("The least strength at which to react before the end of the turn.", 2, 0, 10, novice=0)
    patience: I32 = feature("How much of a better weapon's extra strength is added to that, in 8ths.", 3, 0, 8)
    at_firepower: I32 = feature("A target's attack strength.", 15, 0, 32)
    at_spotters: I32 = feature("A target that has no weapon, but can target for others.", 6, 0, 80, novice=0)
    at_leaders: I32 = feature("A target's nearness to its goal.", 8, 0, 32)
    at_shocked: I32 = feature("A target in shock or panic, in 16ths of a steady one.", 12, 2, 40, novice=24)
    # Set-up
    line: I32 = feature("Where to set up, from 0 (the front of the zone) to 100 (its rear).", 50, 0, 100)
    vista: I32 = feature("Setting up with a view of the enemy's approach.", 8, -16, 48, novice=0)
    cover_line: I32 = feature("How far forward a side that enters puts its hard cover, in percent.", 35, 0, 100)
    spread: I32 = feature("Each point between bunkers, and between attackers' bunkers.", 20, 0, 60)
    guard: I32 = feature("Each point nearer a bunker or objective of his own.", 6, 0, 40)
    # The hidden command post
    deep_post: I32 = feature("The chance in 16 of making the furthest bunker the real one outright.", 8, 0, 16)
    guard_post: I32 = feature("Each point nearer the real one, in set-up.", 0, 0, 30)
    deep_first: I32 = feature("Attacking the furthest bunker first, in 8ths of its extra distance.", 4, 0, 24)
    suspicion: I32 = feature("Attacking the best guarded bunker first.", 0, 0, 16)
