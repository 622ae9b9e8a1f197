import numpy as np
from scipy import stats

from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below, die, random_bits, two_dice
from balancer.kernel.state import Stream


@compiled
def roll_many(stream, singles, pairs, thirds):
    for _ in range(360_000):
        singles[die(stream)] += 1
        pairs[two_dice(stream)] += 1
        thirds[below(stream, 3 << 29) % 3] += 1


def test_the_generator_is_splitmix64():
    """The reference implementation's first outputs for the seed 1234567."""
    stream = Stream.table([{"position": 1234567}])[0]
    assert [random_bits(stream) for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_dice_are_fair():
    singles, pairs, thirds = np.zeros(7, int), np.zeros(13, int), np.zeros(3, int)
    roll_many(Stream.zeros(1)[0], singles, pairs, thirds)
    assert singles[0] == pairs[:2].sum() == 0
    assert stats.chisquare(singles[1:]).pvalue > 0.001
    assert stats.chisquare(pairs[2:], 10_000 * np.array([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])).pvalue > 0.001
    # Without rejection, a range of 3/8 of 2**32 would favour two residues over the third by 3:3:2.
    assert stats.chisquare(thirds).pvalue > 0.001
