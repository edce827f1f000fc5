"""`pegboard tournament`, for an organiser who is no programmer.

Each of the `commands` takes a `TournamentContext` and what was typed. `finding` and `settings` read
what was typed, `showing` and `advice` write for people, and `reports` writes for `--json`.
"""
