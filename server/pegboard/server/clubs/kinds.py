"""The logs and indexes that clubs keep in the store."""

from pegboard.server.store.kinds import Kind

CLUB = Kind("club")
CLUBS_OF = Kind("clubs")
"""The index of the clubs of which a player has been named a director."""
