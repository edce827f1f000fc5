"""What several commands tell of games, matches and players, in words and as JSON."""
