"""Scenario and map files: their schema, loading and errors. Nothing here imports numba."""
