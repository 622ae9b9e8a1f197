import numpy as np

from balancer.scenario.maps import typed_grid


def rocky_field(seed):
    rocks = np.random.default_rng(seed).random((10, 8)) < 0.1
    rocks[[0, -1]] = False
    return {"grid": typed_grid(np.where(rocks, "R", ".").tolist())}


GENERATORS = {"duel": rocky_field}
