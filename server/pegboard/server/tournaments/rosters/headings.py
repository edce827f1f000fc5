"""The words that head a sheet's columns, and what each column therefore holds."""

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
    ID = auto()  # a member number, unless it counts the lines or a form's responses
    SEED = auto()
    RANK = auto()
    PARTNER = auto()
    STATUS = auto()
    GAME_POINTS = auto()
    WINS = auto()
    SPREAD = auto()
    PLUS_SPREAD = auto()
    GAMES = auto()
    TIME = auto()
    OTHER = auto()  # of no use, except to show that its line is a header


_WHO = "(?:player|member|entrant|participant|competitor|attendee|student|pupil|bot)s?"
_WHOSE = "(?:igraca|clana|ucenika|studenta|natjecatelja|sudionika)"
_NUMBER = "(?:number|num|no|nr|id|#)"
_ASKED = "(?:(?:whatis|whats|(?:please)?enter)?your)?"
# Matched without case, accents, spaces or punctuation.
_SPELLINGS = {
    Heading.FULL_NAME: f"{_ASKED}(?:(?:full|display)name|first(?:name)?(?:and)?last(?:name)?)"
    f"|name(?:and)?surname|imei?prezime{_WHOSE}?|punoime",
    Heading.SURNAME_FIRST: "last(?:name)?(?:and)?first(?:name)?|surname(?:and)?(?:first)?name"
    f"|prezimei?ime{_WHOSE}?",
    Heading.NAME: f"(?:{_WHO}|{_ASKED})names?|nameof{_WHO}|(?:ime|naziv){_WHOSE}?|imena",
    Heading.PLAYER: f"{_WHO}|(?:igrac|natjecatelj)(?:i|ica)?|clan(?:ovi)?"
    "|(?:uceni|sudioni)(?:k|ci)",
    Heading.FIRST_NAME: f"(?:{_WHO}|{_ASKED})(?:first|given|fore|christian|f)names?"
    "|first|given|vorname",
    Heading.LAST_NAME: f"(?:{_WHO}|{_ASKED})(?:last|family|sur|l)name"
    f"|last|prezime{_WHOSE}?|nachname",
    Heading.MEMBER_NUMBER: f"(?:acc)?(?:member|membership|memb?|acc){_NUMBER}|acc|membership"
    "|(?:broj|br|id|sifra)(?:clana|(?:clanske)?iskaznice)|(?:clanski|cl)(?:broj|br)",
    Heading.ID: f"{_NUMBER}|id{_NUMBER}|(?:{_WHO}|card|licen[cs]e){_NUMBER}"
    "|n|broj|br|iskaznica|sifra|jmbag",
    Heading.SEED: f"seed(?:s|ing|{_NUMBER})?|nositelji?|nosilac",
    Heading.RANK: "rank(?:ing)?|rang|poredak|plasman",
    Heading.PARTNER: f"{_ASKED}partner(?:s?name|ica)?|suigrac",
    Heading.STATUS: "member(?:ship)?(?:status|type)|member(?:or)?(?:guest|visitor)|status",
    Heading.GAME_POINTS: "game(?:points|pts)|gp|points|pts|bodovi",
    Heading.WINS: "wins|(?:games)?won|gw|w|pobjede",
    Heading.SPREAD: "(?:net)?spread(?:points)?|net|razlika",
    Heading.PLUS_SPREAD: "plus(?:spread|points)?",
    Heading.GAMES: "games(?:played)?|played|partije",
    Heading.TIME: "timestamp|(?:start|completion)time|submitted(?:at|on)?|vremenskaoznaka",
    Heading.OTHER: "e?mail(?:address)?|(?:tele)?phone(?:number)?|mobile|address|club|team|city"
    "|town|notes?|comments?|paid|date|rating|place|rb|rbr|red(?:ni)?br(?:oj)?|klub|telefon|mobitel"
    "|adresa|eposta|grad|napomena|placeno|datum",
}
_PATTERNS = {heading: re.compile(spellings) for heading, spellings in _SPELLINGS.items()}
_OF_NAMES = set(list(Heading)[: Heading.LAST_NAME.value])


@lru_cache(maxsize=1024)
def heading_of(text: str) -> Heading | None:
    plain = unicodedata.normalize("NFKD", text.partition("(")[0].casefold())
    key = "".join([c for c in plain if c.isalnum() or c == "#"])
    return next((heading for heading, pattern in _PATTERNS.items() if pattern.fullmatch(key)), None)


def strength(line: Line) -> int:
    """How many of the line's cells are headings, or 0 if none of them heads names."""
    headings = list(filter(None, map(heading_of, line.cells)))
    return len(headings) if _OF_NAMES.intersection(headings) else 0


def find_header(lines: list[Line]) -> Line | None:
    """The strongest, because a title such as "Players" can stand above the real header."""
    best = max(lines[:_DEEPEST_HEADER], key=strength, default=None)
    return best if best and strength(best) else None
