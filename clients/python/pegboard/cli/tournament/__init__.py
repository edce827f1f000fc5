"""`pegboard tournament`, for an organiser who is no programmer.

Each command is a function of the `Hall` and of what was typed. `commands/tournament.py` lists them.
"""
