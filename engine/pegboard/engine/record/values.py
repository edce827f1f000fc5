"""Numbers, scores and players' names as they are typed, in a tag or on a line."""

import re
import unicodedata

from pegboard.engine.record.errors import RecordError, quoted
from pegboard.engine.seats import SEATS, Seat

SCORES = r"([0-9]+)(?: ?[-:,] ?| to | )([0-9]+)"

_DASHES = dict.fromkeys((*range(0x2010, 0x2016), 0x2212), "-")
_INVISIBLE = dict.fromkeys((0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF))


def plain(text: str) -> str:
    """Without what keyboards and word processors add: wide forms, long dashes, odd spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES | _INVISIBLE).split())


def read_number(text: str) -> int:
    digits = plain(text)
    if not re.fullmatch("[0-9]{1,3}", digits):
        raise RecordError(f"{quoted(text)} cannot be right. Write a number of up to three digits.")
    return int(digits)


def read_scores(text: str) -> tuple[int, int]:
    found = re.fullmatch(SCORES, plain(text), re.IGNORECASE)
    if not found:
        raise RecordError(
            f"{quoted(text)} is not a score. Write First's and then Second's, as in 12-7."
        )
    return read_number(found[1]), read_number(found[2])


class Names:
    """What one game's lines may call each seat."""

    def __init__(self, players: tuple[str, str]) -> None:
        first, second = (plain(name).casefold() for name in players)
        self._seats = {} if first == second else {first: Seat.FIRST, second: Seat.SECOND}
        # The seats' own names win, so they always work.
        self._seats |= {seat.name.casefold(): seat for seat in SEATS}

    def seat(self, text: str) -> Seat:
        if (seat := self._seats.get(text.casefold())) is None:
            raise RecordError(f"{quoted(text)} does not name one player. Write First or Second.")
        return seat
