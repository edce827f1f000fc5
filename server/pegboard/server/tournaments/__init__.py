"""Tournaments. Each one is a log, and `tournament.py` folds that log into its current state.

- `formats/` says who plays whom in each round, and how the players are placed.
- `commands/` decides what each request adds to the log.
- `rosters/` reads a roster, and `cards/` has paper scorecards.
- `views/` makes what callers see: messages, notes, a season's table and exports.
- `runner.py` does what follows without a caller: it pairs rounds and starts their online games.

The formats and the commands are pure functions of a tournament.
"""
