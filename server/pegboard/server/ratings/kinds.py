"""The logs and indexes that ratings keep in the store."""

from pegboard.server.store.kinds import Kind

RATING = Kind("rating")
LENGTH_OF = Kind("rating-length")
"""An index whose one member has a length that the player's log has had: a place to read from."""


def leaderboard(*, bots: bool) -> str:
    return "leaderboard/bots" if bots else "leaderboard/people"
