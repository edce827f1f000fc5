"""Glicko-2 ratings. Each is a fold over one player's results. docs/ratings.md has the method."""
