import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from balancer.kernel import lanes
from balancer.kernel.compiler import compiled
from balancer.kernel.lanes import LANES, load, store

vectors = arrays(np.int16, LANES)


@compiled
def everything(left, right, small, number, out):
    a, b = load(left, 0), load(right, 0)
    running = lanes.splat(number)
    running += a * b - (a >> 2)
    store(out[0], 0, running)
    store(out[1], 0, lanes.where((a < b) & ~(a == number), a, number))
    store(out[2], 0, lanes.lesser(a, 7) | lanes.greater(a, b) & 3)
    store(out[3], 0, lanes.capped_sum(a, b))
    store(out[4], 0, lanes.capped_difference(a, b))
    store(out[5], 0, lanes.high_product(a, b))
    store(out[6], 0, lanes.look_up(a, b))
    store(out[7], 0, number - load(small, 1) + (lanes.lane_numbers() << 1))
    return lanes.largest(a), lanes.total(a), lanes.bit_count(a >= b), lanes.lowest_bit(a >= b)


@given(vectors, vectors, arrays(np.int8, LANES + 1), st.integers(-100, 100))
def test_lanes_agree_with_numpy(a, b, small, number):
    out = np.zeros((8, LANES), np.int16)
    reductions = everything(a, b, small, number, out)
    wide = a.astype(int)
    expected = [
        number + a * b - (a >> 2),
        np.where((a < b) & (a != number), a, number),
        np.minimum(a, 7) | np.maximum(a, b) & 3,
        np.clip(wide + b, -32768, 32767),
        np.clip(wide - b, -32768, 32767),
        wide * b >> 16,
        a[b & 31],
        number - small[1:].astype(int) + 2 * np.arange(LANES),
    ]
    assert out.tolist() == np.array(expected).tolist()
    assert reductions == (a.max(), wide.sum(), (a >= b).sum(), (a >= b).argmax() if (a >= b).any() else 64)


@compiled
def best_and_share(scores, places, dividend, divisor):
    return lanes.top_of(load(scores, 0), load(places, 0)), lanes.quotient(dividend, divisor)


@given(vectors, vectors.map(lambda places: places & 32767), st.integers(0, 1 << 62), st.integers(1, 1 << 40))
def test_the_top_place_and_quotients_agree_with_python(scores, places, dividend, divisor):
    score, place = max(zip(scores, places, strict=True))
    assert best_and_share(scores, places, dividend, divisor) == ((place, score), dividend // divisor)
