"""Matches, from the invitation to the history.

A move goes from `streams/action_queue.py` to its `MatchLog`, which judges it by `state/` and stores
it. Each `streams/feed.py` that shows the match then sends an update. `referee.py` does all that
happens with no player asking.
"""
