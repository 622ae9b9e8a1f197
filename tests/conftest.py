import os

import hypothesis
from hypothesis.internal.conjecture import providers

import tests.toy  # noqa: F401

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis.settings.load_profile("seeded")
# It would also draw on constants from whichever modules are imported, which varies with the order of the tests.
providers._get_local_constants = lambda: providers._local_constants

# Tests that are about something else need veterans quickly, not good ones.
os.environ["BALANCER_RETRAINING_GAMES"] = "3000"
