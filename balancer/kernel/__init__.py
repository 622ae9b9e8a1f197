"""What all games share, compiled. `limits`, `records`, `state` and `cache` alone import no numba."""
