"""The indexes of presence, blocks and news."""

from pegboard.server.store.kinds import Kind

PRESENCE = Kind("presence")
"""By player: the server processes at which they are online. A backup leaves all of these out."""
ONLINE = PRESENCE.of("*online")
"""The same for everybody. Each member is a player's id, a space and a process."""
PROCESSES = PRESENCE.of("*processes")
"""Each process, by when it was last alive."""

BLOCKS_OF = Kind("blocks")
NEWS_OF = Kind("news")
