"""What to choose. Players change the game through the rules alone, and keep their working on `state.desk`."""
