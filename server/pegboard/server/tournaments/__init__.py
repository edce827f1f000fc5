"""Tournaments. Each is a log, and `tournament` folds it.

The pure parts are `standings`, `pairing`, `bracket` and `schedule`, and the decisions in
`entering`, `reporting` and `directing`. The `runner` pairs rounds, starts their matches and takes
in their results.
"""
