"""Making players: the search for better plans, the league that mixes them, and the files that keep them."""
