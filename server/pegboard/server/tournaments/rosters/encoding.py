"""Which letters a text file's bytes stand for."""

import codecs
import re
from itertools import islice

from pegboard.server.tournaments.rosters.roster import SAVE_AGAIN, RosterError, quoted

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CODE_PAGES = {"cp1250": "Windows-1250 (Central European)", "cp1252": "Windows-1252 (Western)"}

# The two code pages give the same bytes to different letters: č is è, ć is æ, đ is ð, ř is ø.
# General detectors need more text than a roster has, so each word votes by which spelling a
# language would use. Mostly, a vowel has consonants beside it and a consonant has vowels.
_VOWEL = "[aeiouyáéíóú]"
_SPELLINGS = {
    "cp1250": re.compile(
        rf"[šžłąśźżľť]|{_VOWEL}[čćđř]|[čćđřď][aeiouáí]|^č[lmr]|rč$|ń(?:[cs]|$)|ě\w|ę[bcdgkpt]|ő$"
        r"|ă(?![eo])|ň[áa]|ů\w"
    ),
    "cp1252": re.compile(
        rf"è(?:[cdglmnrstv]|ch|[bgv]r|qu)es?$|ès$|ève|[åàœþ]|ñ{_VOWEL}|ã[oe]|õe|[aeoï]ï|[òìù]$"
        rf"|(?<!{_VOWEL})(?:[æø](?![aeiouáí])|ê)|[áéíóúý].*[ðè]|ð.*(?:[áéíóúý]|ur$|son$)"
    ),
}
_WORD = re.compile(rb"[A-Za-z\x80-\x9f\xa1-\xff]+")
_ENOUGH_WORDS = 5000
# What the DOS, Mac, Cyrillic and Greek code pages look like when read as either of ours.
_NO_WORD = re.compile(
    r"\ufffd|[a-z][ŠŽŚŹŤŒŸÀ-ÖØ-Þ]|[^\W\d][‚ƒ†‡ˆ‰‹›˜¡¢¤¦§¨©¬±¶¸ˇ˘˛]|[‚ƒ†‡ˆ‰][^\W\d]|[^\x00-\x7f]{6}"
)
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}[^\x80-\xff]")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19]")


def decode(data: bytes, notes: list[str]) -> str:
    """The text, with every line ending as a newline."""
    text = _decode(data, notes).rstrip("\x00")
    if control := _NOT_TEXT.search(text):
        raise RosterError(
            f"This is not text, or it is damaged. {SAVE_AGAIN}", _line_at(text[: control.start()])
        )
    return _with_newlines(text)


def _decode(data: bytes, notes: list[str]) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return _decode_strictly(data.removeprefix(mark), encoding)
    start = data[:2000].rstrip(b"\x00")
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 8:
        notes.append("The file does not say how it is encoded. It was read as UTF-16.")
        return _decode_strictly(data, "utf-16-be" if even > odd else "utf-16-le")
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if b"\x00" in data:
        raise RosterError(f"This is not text, or it is damaged. {SAVE_AGAIN}")
    if any(_UTF8_LETTER.search(line) and _is_utf8(line) for line in data.splitlines()[:10_000]):
        return _decode_strictly(data, "utf-8")  # which names the line where UTF-8 ends
    return _decode_code_page(data, notes)


def _decode_strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = _line_at(data[: error.start].decode(encoding))
        if error.reason in ("unexpected end of data", "truncated data"):
            cause = "The file is cut off in the middle of a letter. Save or copy it again."
        else:
            cause = f"This line is encoded differently from the rest. Type it again. {SAVE_AGAIN}"
        raise RosterError(cause, line) from None


def _decode_code_page(data: bytes, notes: list[str]) -> str:
    accented = (word for word in _WORD.finditer(data) if not word[0].isascii())
    words = {word[0][:60]: word.start() for word in islice(accented, _ENOUGH_WORDS)}
    western, central = _votes(list(words), "cp1252"), _votes(list(words), "cp1250")
    taken, other = ("cp1250", "cp1252") if central > western else ("cp1252", "cp1250")
    for word, start in words.items():
        if _NO_WORD.search(word.decode(taken, "replace")):
            raise RosterError(
                f"The letters in {quoted(word.decode(taken, 'replace'))} cannot be read: the file"
                f" is in neither UTF-8, Windows-1250 nor Windows-1252. {SAVE_AGAIN}",
                _line_at(data[:start].decode("latin-1")),
            )
    note = f"The file was read as {_CODE_PAGES[taken]}."
    for word in words:
        if word.decode(taken) != word.decode(other, "replace"):
            note += f' If {quoted(word.decode(taken))} is misspelt, save the file as "CSV UTF-8".'
            break
    notes.append(note)
    return data.decode(taken, "replace")


def _votes(words: list[bytes], code_page: str) -> int:
    spelt = [word.decode(code_page, "replace").lower() for word in words]
    return sum(bool(_SPELLINGS[code_page].search(w)) - 2 * (not w.isalpha()) for w in spelt)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _with_newlines(text: str) -> str:
    # \r\r\n is what a program on Windows writes when it translates line endings twice.
    return re.sub("\r\r\n|\r\n|[\r\x85\u2028\u2029]", "\n", text)


def _line_at(text_before: str) -> int:
    return _with_newlines(text_before).count("\n") + 1
