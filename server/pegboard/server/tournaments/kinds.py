"""The logs and indexes that tournaments keep in the store."""

from pegboard.server.store.kinds import Kind

TOURNAMENT = Kind("tournament")
ENTRY_CODE = Kind("entry-code", id_is_secret=True)
SUMMARY = Kind("tournament-summary")
"""What a season needs of one tournament. It is only a cache, and is made again if it is stale."""

# Indexes of tournaments.
ALL = "tournaments"
TOURNAMENTS_OF = Kind("tournaments")
"""Those that a player has entered or directs."""
SEASON = Kind("season")
