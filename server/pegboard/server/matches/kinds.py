"""The logs and indexes that matches keep in the store."""

from pegboard.server.store.kinds import Kind

MATCH = Kind("match")
JOIN_CODE = Kind("code", id_is_secret=True)
QUEUE = Kind("queue", id_is_secret=True)
"""The invitation that waits in a pairing queue, or the one that a request to pair has chosen."""

# Indexes of matches.
LOBBY = "lobby"
PLAYING = "playing"
ENDED = "ended"
"""Every match that has ended, played or not. Retention finds the old ones here."""

# Indexes of one player's matches.
LIVE_OF = Kind("live")
OFFERS_OF = Kind("offers")
PLAYING_OF = Kind("playing")
HISTORY_OF = Kind("history")
HAS_PLAYED = Kind("has-played")
"""It gets its one member when retention takes a match out of the player's history."""
