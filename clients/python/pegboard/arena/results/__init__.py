"""From each game's outcome to a run's result, its statistics and its files."""
