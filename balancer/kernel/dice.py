"""Random streams (SplitMix64) and unbiased dice. Game k's numbers depend on the seed and k alone."""

import numpy as np

from balancer.kernel.compiler import compiled
from balancer.kernel.limits import SIDES
from balancer.kernel.state import ALWAYS, Core, Stream

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
MIX_FIRST, MIX_SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
SHIFT_FIRST, SHIFT_SECOND, SHIFT_LAST = np.uint64(30), np.uint64(27), np.uint64(31)
HALF, LOW_HALF = np.uint64(32), np.uint64(0xFFFFFFFF)


@compiled
def mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> SHIFT_FIRST)) * MIX_FIRST
    bits = (bits ^ (bits >> SHIFT_SECOND)) * MIX_SECOND
    return bits ^ (bits >> SHIFT_LAST)


@compiled
def random_bits(stream: Stream) -> np.uint64:
    stream.position += GOLDEN
    return mixed(stream.position)


@compiled
def below(stream: Stream, count: int) -> int:
    """One of 0 … count - 1, all equally likely (Lemire's method). `count` is from 1 to 2**31."""
    span = np.uint64(count)
    while True:
        product = (random_bits(stream) >> HALF) * span
        rest = product & LOW_HALF
        if rest >= span or rest >= (LOW_HALF - span + np.uint64(1)) % span:
            return int(np.int64(product >> HALF))


@compiled
def die(stream: Stream) -> int:
    return below(stream, 6) + 1


@compiled
def two_dice(stream: Stream) -> int:
    pair = np.uint32(below(stream, 36))
    return int(np.int64(pair // np.uint32(6)) + np.int64(pair % np.uint32(6))) + 2


@compiled
def chance(stream: Stream, in_256: int) -> bool:
    return below(stream, ALWAYS) < in_256


@compiled
def blunders(state: Core, side: int) -> bool:
    """Whether this side's player makes a human mistake now."""
    rate = state.players[side].blunders
    return rate > 0 and chance(state.choices[side], rate)


@compiled
def seed_streams(state: Core, seed: np.uint64, game: int) -> None:
    """Dice, set-up and each player have their own stream, so two variants of a game stay alike for long."""
    state.dice.position = mixed(mixed(seed + GOLDEN) + np.uint64(game) * GOLDEN)
    for side in range(SIDES):
        state.setting_up[side].position = random_bits(state.dice)
        state.choices[side].position = random_bits(state.dice)
    state.dice.position = random_bits(state.dice)
