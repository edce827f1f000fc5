"""`pegboard tournament`, for an organiser who is no programmer.

Each of the `commands` is a function of the `Hall` and of what was typed. `finding` and `settings`
read what was typed, `showing` and `advice` answer people, and `reports` answers `--json`.
"""
