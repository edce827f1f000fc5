"""Lines that are about the roster, and are not players: titles, totals and remarks."""

import re
from itertools import pairwise

from pegboard.server.players.names import LONGEST_NAME
from pegboard.server.tournaments.rosters.lines import Line

_PLAYERS = "(?:players|entrants|entries|members|igrača|članova|sudionika)"
_TOTAL = re.compile(
    rf"(?:(?:grand |sub-?)?totals?|sum|count|average|(?:sve)?ukupno|zbroj|number of|broj)"
    rf"(?: {_PLAYERS})?(?: ?:.*|[ =(]*[0-9]+(?: {_PLAYERS})?\)?)?"
    rf"|[0-9]+ {_PLAYERS}(?: (?:in )?(?:total|all))?|{_PLAYERS}: ?[0-9]+",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"# |// |```")
_RULE = re.compile(r"[-–—=_*+:| ]+")
_REMARK = re.compile(
    r":(?: |$)|^\*|\b[0-9]{1,4}[-./] ?[0-9]{1,2}[-./] ?[0-9]{1,4}\b| (?:19|20)[0-9]{2}\b"
    r"|\b(?:club|cribbage|roster|list|league|tournament|night|players|members|entrants|page"
    r"|exported|generated|printed|updated|report|klub|popis|turnir|liga|igrači|članovi)\b",
    re.IGNORECASE,
)


def is_aside(line: Line) -> bool:
    """A total, a comment or a ruled line, which is no player wherever it stands."""
    first, *others = line.cells.values()
    if _COMMENT.match(first) or _RULE.fullmatch(line.text):
        return True
    # Sum is a surname too, but then a first name stands beside it.
    return bool(_TOTAL.fullmatch(first)) and not (
        first.casefold() in ("sum", "count") and any(other.isalpha() for other in others)
    )


def reads_as_remark(line: Line) -> bool:
    """Only a hint: it takes a place above or below the players, too, to make it one."""
    first = next(iter(line.cells.values()))
    if first.endswith(":"):
        return True
    return len(line.cells) == 1 and (len(first) > LONGEST_NAME or bool(_REMARK.search(first)))


def count_titles(lines: list[Line]) -> int:
    """How many lines stand above the players, when there is no header to show it."""
    for index, (line, below) in enumerate(pairwise(lines)):
        stands_apart = below.number > line.number + 1 and len(line.cells) == 1
        if not reads_as_remark(line) and not (
            stands_apart and all(len(other.cells) > 1 for other in lines[index + 1 :])
        ):
            return index
    return max(len(lines) - 1, 0)


def split_footer(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The players, and the remarks that a blank line or a total sets apart below them."""
    end = len(lines)
    for index in range(len(lines) - 1, 0, -1):
        line, above = lines[index], lines[index - 1]
        if not (reads_as_remark(line) or is_aside(line)):
            break
        if line.number > above.number + 1 or is_aside(above):
            end = index
    return lines[:end], lines[end:]
