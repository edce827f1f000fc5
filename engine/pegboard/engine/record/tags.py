"""Tags as they stand in the text: `[Name "value"]`."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping

from pegboard.engine.record.errors import RecordError, quoted

LONGEST_VALUE = 1000

_NAME = r"[^\W\d_][\w-]{0,39}+"
_QUOTE = "[\"'“”„‟‘’‚«»″＂]"
_CLOSE = r"\s*+\]\s*+(?:#.*|$|(?=\[))"
# The exact form is tried first, so that other quotes inside it are part of the value.
_FORMS = [
    re.compile(rf"\[\s*+({_NAME})\s*+{value}{_CLOSE}")
    for value in (
        r'"((?:[^"\\]|\\.)*+)"',
        rf"{_QUOTE}(.*?){_QUOTE}",
        rf"(?<=\s)(?!{_QUOTE})([^\[\]]*[^\[\]\s])",
    )
]
_ESCAPE = re.compile(r'\\(?:(["\\])|u\{([0-9a-f]{1,6})\})', re.IGNORECASE)
_JOINERS = "\u200c\u200d"  # invisible, but part of how Persian and emoji are spelled


class Tags(Mapping[str, str]):
    """Tags in the order given, and found whatever the letter case of their names."""

    def __init__(self, tags: Iterable[tuple[str, str]] = ()) -> None:
        self._tags: dict[str, tuple[str, str]] = {}
        for name, value in tags:
            check_tag(name, value)
            if name in self:
                raise RecordError(f"The {name} tag is there twice. Keep one of them.")
            self._tags[name.casefold()] = name, value

    def __getitem__(self, name: str) -> str:
        return self._tags[name.casefold()][1]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._tags.values())

    def __len__(self) -> int:
        return len(self._tags)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return repr(dict(self))


def check_tag(name: str, value: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise RecordError(f"{quoted(name)} cannot name a tag. Use one short word, such as Event.")
    if len(value) > LONGEST_VALUE:
        raise RecordError(f"The {name} tag is too long. Keep it to {LONGEST_VALUE} characters.")
    if re.search("[\ud800-\udfff]", value):
        raise RecordError(f"The {name} tag has a broken character: {quoted(value)}. Retype it.")


def read_tags(text: str) -> Iterator[tuple[str, str]]:
    """The name and value of each tag on a line."""
    position = 0
    while position < len(text):
        found = next(filter(None, (form.match(text, position) for form in _FORMS)), None)
        if not found:
            raise RecordError(
                f"{quoted(text[position:])} is not a tag. "
                'Write a name and a value in brackets, as in [First "Ana"].'
            )
        name, value = found[1], _ESCAPE.sub(_unescape, found[2].replace("\t", " "))
        check_tag(name, value)
        yield name, value
        position = found.end()


def write_tag(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{visible(escaped)}"]'


def visible(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey."""
    return "".join([c if c.isprintable() or c in _JOINERS else f"\\u{{{ord(c):x}}}" for c in text])


def _unescape(escape: re.Match[str]) -> str:
    if escape[1]:
        return escape[1]
    code = int(escape[2], 16)
    if code > sys.maxunicode:
        raise RecordError(f"{escape[0]} is no character. For a plain backslash, write two.")
    return chr(code)
