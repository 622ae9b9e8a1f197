import os

import hypothesis

import tests.toy  # noqa: F401

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis.settings.load_profile("seeded")

# Tests that are about something else need veterans quickly, not good ones.
os.environ["BALANCER_RETRAINING_GAMES"] = "3000"
