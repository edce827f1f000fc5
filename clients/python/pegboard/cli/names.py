"""Finding a person by as much of their name as is typed."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from pegboard.cli.errors import Mistake

_MOST_LISTED = 6


class Named(NamedTuple):
    name: str
    member_number: str = ""

    def __str__(self) -> str:
        return f"{self.name} (member {self.member_number})" if self.member_number else self.name


def find_name(people: Sequence[Named], typed: str, kind: str, listing: str) -> int:
    """An index. The whole name comes first, then whole words, then their starts, then any part.

    A member number counts as a word. A name that namesakes share is never the whole of one's.
    """
    wanted, words = _bare(typed), _bare(typed).split()
    names = {n: _bare(each.name) for n, each in enumerate(people)} if wanted else {}
    parts = {
        n: {*name.split(), *re.findall(r"\w+", name), people[n].member_number.casefold()}
        for n, name in names.items()
    }
    for found in (
        [n for n in names if _folded(typed) in _with_and_without_suffix(_folded(people[n].name))],
        [n for n, name in names.items() if wanted in _with_and_without_suffix(name)],
        [n for n in names if set(words) <= parts[n]],
        [n for n, name in names.items() if all(f" {word}" in f" {name}" for word in words)],
        [n for n, name in names.items() if wanted in name],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(str(people[n]) for n in found[:_MOST_LISTED])
            others = " or others" * (len(found) > _MOST_LISTED)
            more = ", or add the member number" * any(people[n].member_number for n in found)
            raise Mistake(f'"{typed}" could be {choices}{others}. Give more of the name{more}.')
    owners = {part: people[n].name for n, name in names.items() for part in (name, *name.split())}
    near = difflib.get_close_matches(wanted, owners, 1)
    hint = f"Did you mean {owners[near[0]]}?" if near else f"`{listing}` lists them."
    raise Mistake(f'No {kind} is called "{typed}". {hint}')


def _with_and_without_suffix(name: str) -> tuple[str, str]:
    return name, re.sub(r" \(\S*\d\S*\)$", "", name)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _bare(name: str) -> str:
    """As it is typed on a keyboard that has no accents."""
    letters = unicodedata.normalize("NFD", _folded(name).translate(str.maketrans("đłø’", "dlo'")))
    return "".join([letter for letter in letters if not unicodedata.combining(letter)])
