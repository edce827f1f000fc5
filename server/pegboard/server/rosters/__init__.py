"""Rosters as people keep them: bytes in, players out. Start at reading.py."""

from pegboard.server.rosters.reading import read_roster
from pegboard.server.rosters.roster import Roster, RosterError, RosterRow
from pegboard.server.rosters.values import member_number

__all__ = ["Roster", "RosterError", "RosterRow", "member_number", "read_roster"]
