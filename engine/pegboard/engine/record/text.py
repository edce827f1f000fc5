"""From a file's bytes to numbered lines, however it was saved."""

import codecs
import re
from collections.abc import Iterator

from pegboard.engine.record.errors import RecordError

LONGEST_LINE = 12_000
"""Room for the longest tag, were every character of it escaped."""

_LINE_END = re.compile("\r\r\n|\r\n|[\r\n\x85\u2028\u2029]")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16, whose mark begins this one
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LITTER = "\ufeff\u200b\x1a"
"""Left around lines by joining files, pasting from the web, and the `copy` of Windows."""


def numbered_lines(text: str | bytes, code_page: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, a comment or the fence of a code block, stripped."""
    if not isinstance(text, str):
        text = _decode(text, code_page)
    for number, line in enumerate(_LINE_END.split(text), 1):
        if len(line) > LONGEST_LINE:
            raise RecordError(
                f"This line has {len(line):,} characters. Keep each to {LONGEST_LINE:,}.", number
            )
        line = line.strip().strip(_LITTER).strip()
        if line and not line.startswith(("#", "```")):
            yield number, line


def _decode(data: bytes, code_page: str) -> str:
    encoding = _wide_encoding(data)
    if encoding:
        return _decode_as(encoding, data, 1)
    # Line by line: a file joined from several may have been saved in several ways.
    lines = re.split(b"\r\r\n|\r\n|[\r\n]", data)
    return "\n".join([_decode_line(line, code_page, n) for n, line in enumerate(lines, 1)])


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 still shows by the zero byte beside each ASCII character.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode_line(data: bytes, code_page: str, number: int) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return _decode_as(code_page, data.removeprefix(codecs.BOM_UTF8), number)


def _decode_as(encoding: str, data: bytes, first_line: int) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        raise RecordError(
            f"This is not text in UTF-8 or {encoding}. Save the record as plain text in UTF-8.",
            first_line + len(_LINE_END.findall(before)),
        ) from None
