"""Matches, from the invitation to the history.

A move comes in by `play_service`, is judged in `acting`, and is stored by its `table`, whose
`history` runs it through the engine. The table then wakes each `feed` that shows it.
"""
