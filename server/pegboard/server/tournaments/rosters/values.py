"""Names, member numbers and seeds, as a person meant them before a spreadsheet had them."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal

from pegboard.server.tournaments.rosters.lines import LONGEST_CELL
from pegboard.server.tournaments.rosters.roster import RosterError, quoted

_LONGEST_MEMBER_NUMBER = 32
_NOTHING = re.compile(
    r"[-–—?/.]*|n/?a|none|null|nan|tbd|new|guest|unseeded|nema|gost|yes|no|da|ne", re.I
)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL)!|NAME\?|##+)")
_SUFFIX = re.compile(r"(?:jr|sr|ii|iii|iv|ml|st|md|phd|esq)\.?", re.I)
_GARBLED = re.compile("[ÃÄÅĂĹ][^ -~]")
_WHOLE = re.compile(r"([0-9]+)(?:[.,]0{0,2}|[.,]0{4,})?")
_THOUSANDS = re.compile(r"([1-9][0-9]{0,2}(?:[,.' ’][0-9]{3})+)(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,]([0-9]+))?E\+([0-9]{1,2})")
_MONTH = "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
_DATE = re.compile(f"[0-9][0-9]?-{_MONTH}|{_MONTH}-[0-9][0-9]")
_PLACE = re.compile(r"[#T=]?([0-9]{1,6})(?:ST|ND|RD|TH|=|[.,]0*)?")


def as_text(cell: str, line: int) -> str:
    """Without the guards that keep a spreadsheet from working a cell out."""
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise RosterError(f"{quoted(cell)} is a spreadsheet's error. Correct that cell.", line)
    if "\ufffd" in cell:
        raise RosterError(f"{quoted(cell)} has lost a letter. Type it again.", line)
    if guarded := re.fullmatch(r"""="([^"]*)"|' ?('*[-=+@0-9].*)""", cell):
        return (guarded[1] or guarded[2] or "").strip()
    return cell


def is_words(text: str) -> bool:
    """Whether it could be a person's name, or a part of one."""
    letters = [c for c in text if c not in " .-'’"]
    return bool(letters) and all(unicodedata.category(c)[0] in "LM" for c in letters)


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def ungarbled(name: str) -> str:
    """Excel opens UTF-8 as a code page, and then saves "José" as "JosÃ©"."""
    for code_page in ("cp1252", "cp1250") if _GARBLED.search(name) else ():
        with suppress(UnicodeError):
            # Windows passes on the few bytes that its code page lacks, and Python does not.
            raw = [bytes([ord(c)]) if "\x80" <= c < "\xa0" else c.encode(code_page) for c in name]
            return b"".join(raw).decode()
    return name


def first_name_first(name: str) -> str:
    """`Horvat, Ana` is Ana Horvat, but `John Smith, Jr.` is already the right way round."""
    parts = [part.strip() for part in name.split(",")]
    suffix = f", {parts.pop()}" if len(parts) > 1 and _SUFFIX.fullmatch(parts[-1]) else ""
    if len(parts) == 2 and all(map(is_words, parts)):
        return f"{parts[1]} {parts[0]}{suffix}"
    return name


def whole_number(text: str) -> int | None:
    match = _WHOLE.fullmatch(text) or _THOUSANDS.fullmatch(text)
    return int(re.sub("[^0-9]", "", match[1])) if match else None


def member_number(text: str, line: int) -> str:
    """The same for 001234, 1234.0 and 1,234, which are one number saved in three ways."""
    if len(text) > LONGEST_CELL:  # normalising a long row of accents takes time by its square
        raise _no_member_number(text, line)
    number = unicodedata.normalize("NFKC", text).upper().removeprefix("#").strip()
    number = re.sub("[‐‑–—−]", "-", number)
    if _NOTHING.fullmatch(number):
        return ""
    if scientific := _SCIENTIFIC.fullmatch(number):
        if len(scientific[1] or "") != int(scientific[2]):
            raise _spoilt(text, "has lost digits", line)
        number = str(int(Decimal(number.replace(",", "."))))
    if _DATE.fullmatch(number):
        raise _spoilt(text, "was turned into a date", line)
    if len(number) > _LONGEST_MEMBER_NUMBER or not number.isprintable():
        raise _no_member_number(text, line)
    whole = whole_number(number)
    return number if whole is None else str(whole)


def seed(text: str, line: int) -> int | None:
    if _NOTHING.fullmatch(text):
        return None
    place = _PLACE.fullmatch(text.upper())
    if not place:
        raise RosterError(
            f"{quoted(text)} is no seed. Write a whole number from 1, or leave it empty.", line
        )
    return int(place[1]) or None


def _no_member_number(text: str, line: int) -> RosterError:
    return RosterError(
        f"{quoted(text)} is no member number. One has at most {_LONGEST_MEMBER_NUMBER}"
        " letters, digits and signs.",
        line,
    )


def _spoilt(text: str, how: str, line: int) -> RosterError:
    return RosterError(
        f"The member number {quoted(text)} {how}. Format its column as text, and type it again.",
        line,
    )
