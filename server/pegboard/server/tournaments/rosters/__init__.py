"""Rosters as people keep them: bytes in, players out. Start at reading.py."""

from pegboard.server.tournaments.rosters.reading import read_roster
from pegboard.server.tournaments.rosters.roster import Roster, RosterError, RosterRow
from pegboard.server.tournaments.rosters.values import member_number

__all__ = ["Roster", "RosterError", "RosterRow", "member_number", "read_roster"]
