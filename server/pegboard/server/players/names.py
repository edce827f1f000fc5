"""What a name may be, and when two names are the same."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import count

from pegboard.server.common.errors import Reason, Refusal, check_length, quote
from pegboard.server.common.language import tr

LONGEST_NAME = 60
LONGEST_LINE = 200
_LONGEST_TYPED = 1000  # normalising a long row of accents takes time by its square

_JOINERS = "\u200c\u200d"  # Persian, the Indic scripts and emoji need them inside a word
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"  # drawn as nothing


def tidy_name(typed: str) -> str:
    """The name as it will be shown, or a refusal that says what is wrong with it."""
    if len(typed) > _LONGEST_TYPED:
        raise _too_long(typed)
    name = unicodedata.normalize("NFC", typed)
    for character in name:
        if not _can_be_shown(character):
            raise Refusal(
                Reason.BAD_NAME,
                tr(
                    "A name cannot have the character {code}, which does not show.",
                    code=f"U+{ord(character):04X}",
                ),
            )
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise _too_long(name)
    if all(unicodedata.category(character)[0] in "CMZ" for character in name):
        raise Refusal(Reason.BAD_NAME, tr("A name cannot be empty."))
    return name


def tidy_line(field: str, typed: str) -> str:
    """A line that one player writes for another, with nothing in it that does not show."""
    line = " ".join(check_length(field, typed, LONGEST_LINE).split())
    return "".join(filter(_can_be_shown, line))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or marks that do not show."""
    if len(name) > _LONGEST_TYPED:
        return name  # nobody's
    shown = "".join([c for c in name if c not in _JOINERS and not _is_variation_selector(c)])
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", shown).casefold())
    return " ".join(folded.replace("’", "'").split())  # phones curl an apostrophe by themselves


def suffixes() -> Iterator[str]:
    """What to put after a name, in turn, until it is nobody else's."""
    yield ""
    yield from (f" ({number})" for number in count(2))


def without_suffix(name: str) -> str:
    return re.sub(r" \(\S*\d\S*\)$", "", name)


def name_words(name: str) -> list[str]:
    """Without accents, punctuation or a suffix, for telling whether two names are alike."""
    letters = unicodedata.normalize("NFD", without_suffix(name_key(name)))
    bare = "".join([letter for letter in letters if not unicodedata.combining(letter)])
    return re.findall(r"\w+", bare) or [bare]


def is_spelling_of(name: str, other: str) -> bool:
    """Whether they have the same words in any order, with about one letter in eight wrong."""
    first, second = (" ".join(sorted(name_words(each))) for each in (name, other))
    comparison = SequenceMatcher(None, first, second)
    return comparison.quick_ratio() >= 0.87 and comparison.ratio() >= 0.87


def _too_long(name: str) -> Refusal:
    return Refusal(
        Reason.BAD_NAME,
        tr(
            "{name} has {length} characters. A name has at most {most}.",
            name=quote(name),
            length=len(name),
            most=LONGEST_NAME,
        ),
    )


def _can_be_shown(character: str) -> bool:
    category = unicodedata.category(character)
    if category in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp"):
        return character in _JOINERS
    if category == "Cn":  # emoji and ideographs that are newer than this Python are welcome
        return 0x10000 <= ord(character) < 0x40000
    return character not in _BLANKS


def _is_variation_selector(character: str) -> bool:
    return "VARIATION SELECTOR" in unicodedata.name(character, "")
