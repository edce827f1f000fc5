"""The words that head a roster's columns, and the line that has them."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from pegboard.server.tournaments.rosters.lines import Line

_DEEPEST_HEADER = 40


class Heading(Enum):
    FULL_NAME = auto()
    SURNAME_FIRST = auto()
    NAME = auto()  # the whole name, unless another column has a part of it
    PLAYER = auto()  # a name, or a number if there are numbers under it
    FIRST_NAME = auto()
    LAST_NAME = auto()
    MEMBER_NUMBER = auto()
    ID = auto()  # a member number, if no column is more plainly one
    NUMBER = auto()  # a member number, or a count of the lines
    SEED = auto()
    RANK = auto()
    OTHER = auto()  # of no use, except to show that its line is a header


_WHO = "(?:player|member|entrant|participant|competitor|student|pupil|bot)s?"
_WHOSE = "(?:igraca|clana|ucenika|studenta|natjecatelja|sudionika)"
_NUMBER = "(?:number|num|no|nr|id|#)"
# Matched without case, accents, spaces or punctuation.
_SPELLINGS = {
    Heading.FULL_NAME: "(?:full|display)name|first(?:name)?(?:and)?last(?:name)?"
    f"|name(?:and)?surname|imei?prezime{_WHOSE}?|punoime",
    Heading.SURNAME_FIRST: "last(?:name)?(?:and)?first(?:name)?|surname(?:and)?(?:first)?name"
    f"|prezimei?ime{_WHOSE}?",
    Heading.NAME: f"(?:{_WHO}|your)?names?|nameof{_WHO}|(?:ime|naziv){_WHOSE}?|imena",
    Heading.PLAYER: f"{_WHO}|(?:igrac|natjecatelj)(?:i|ica)?|clan(?:ovi)?"
    "|(?:uceni|sudioni)(?:k|ci)",
    Heading.FIRST_NAME: f"(?:{_WHO})?(?:first|given|fore|christian|f)names?|first|given|vorname",
    Heading.LAST_NAME: f"(?:{_WHO})?(?:last|family|sur|l)name|last|prezime{_WHOSE}?|nachname",
    Heading.MEMBER_NUMBER: f"(?:acc)?(?:member|membership|memb?|acc){_NUMBER}|acc|membership"
    f"|(?:broj|br|id|sifra)(?:clana|(?:clanske)?iskaznice)|(?:clanski|cl)(?:broj|br)",
    Heading.ID: f"id(?:{_NUMBER})?|(?:{_WHO}|card|licen[cs]e){_NUMBER}|iskaznica|sifra|jmbag",
    Heading.NUMBER: f"{_NUMBER}|n|broj|br",
    Heading.SEED: f"seed(?:s|ing|{_NUMBER})?|nositelji?|nosilac",
    Heading.RANK: "rank(?:ing)?|rang|poredak|plasman",
    Heading.OTHER: "e?mail(?:address)?|(?:tele)?phone(?:number)?|mobile|address|club|team|city"
    "|town|notes?|comments?|paid|date|rating|rb|rbr|red(?:ni)?br(?:oj)?|klub|telefon|mobitel"
    "|adresa|eposta|grad|napomena|placeno|datum",
}
_PATTERNS = {heading: re.compile(spellings) for heading, spellings in _SPELLINGS.items()}
_OF_NAMES = {
    Heading.FULL_NAME,
    Heading.SURNAME_FIRST,
    Heading.NAME,
    Heading.PLAYER,
    Heading.FIRST_NAME,
    Heading.LAST_NAME,
}


def headings_of(line: Line) -> dict[int, Heading]:
    return {column: heading for column, text in line.cells.items() if (heading := _heading(text))}


def header_strength(line: Line) -> int:
    """How many of the line's cells are headings, or 0 if none of them heads names."""
    headings = headings_of(line).values()
    return len(headings) if _OF_NAMES.intersection(headings) else 0


def find_header(lines: list[Line]) -> Line | None:
    """The strongest, because a title such as "Players" can stand above the real header."""
    best = max(lines[:_DEEPEST_HEADER], key=header_strength, default=None)
    return best if best and header_strength(best) else None


@lru_cache(maxsize=1024)
def _heading(text: str) -> Heading | None:
    plain = unicodedata.normalize("NFKD", text.partition("(")[0].casefold())
    key = "".join([c for c in plain if c.isalnum() or c == "#"])
    return next((heading for heading, pattern in _PATTERNS.items() if pattern.fullmatch(key)), None)
