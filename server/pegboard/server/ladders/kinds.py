"""The logs and indexes that ladders keep in the store."""

from pegboard.server.store.kinds import Kind

LADDER = Kind("ladder")
LADDER_CODE = Kind("ladder-code", id_is_secret=True)
SUBMISSION = Kind("submission")
"""By version: its .zip."""
SAMPLES = Kind("submission-samples")
"""By version: some of what it printed, and some games that it lost."""
LADDERS = "ladders"
"""The index of every ladder, by when it was made."""
LADDERS_OF = Kind("ladders")
"""The index of the ladders that a player directs or has joined."""
