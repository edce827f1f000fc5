"""From a file's bytes to its lines, then to their layout, its columns and its players."""

from pegboard.server.tournaments.rosters.columns import find_columns
from pegboard.server.tournaments.rosters.delimited import read_delimited
from pegboard.server.tournaments.rosters.encoding import decode
from pegboard.server.tournaments.rosters.entrants import read_entrants
from pegboard.server.tournaments.rosters.layout import find_layout
from pegboard.server.tournaments.rosters.lines import Line
from pegboard.server.tournaments.rosters.roster import SAVE_AGAIN, Roster, RosterError

_MOST_MEGABYTES = 4

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls), or a workbook with a password to remove",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a text document (.rtf)",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"7z\xbc\xaf": "a compressed archive",
    b"Rar!\x1a": "a compressed archive",
}


def read_roster(data: bytes, file_name: str) -> Roster:
    """The players in a CSV or xlsx file, or a RosterError. The name is only for messages.

    The largest files take a few seconds, so a server calls this off its event loop.
    """
    notes: list[str] = []
    try:
        lines = _read_lines(data, notes)
        if not lines:
            raise RosterError("The file is empty. Put one player on each line, and save it.")
        layout = find_layout(lines, notes)
        return Roster(read_entrants(layout.body, find_columns(layout, notes), notes), notes)
    except RosterError as error:
        raise RosterError(error.cause, error.line, file_name) from None


def _read_lines(data: bytes, notes: list[str]) -> list[Line]:
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise RosterError(f"This is {kind}. Open the roster in a spreadsheet. {SAVE_AGAIN}")
    if len(data) > _MOST_MEGABYTES << 20:
        raise RosterError(
            f"The file is larger than {_MOST_MEGABYTES} MB. Copy just the players to a new one."
        )
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        # Importing openpyxl is slow, and most servers never see a workbook.
        from pegboard.server.tournaments.rosters.workbook import read_workbook

        return read_workbook(data, notes)
    return read_delimited(decode(data, notes), notes)
