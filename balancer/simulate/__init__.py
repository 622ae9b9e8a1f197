"""Playing games in bulk, and what comes of it."""
