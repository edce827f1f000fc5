"""Game records: read, written again, and played through the engine."""

import re

from pegboard.engine import Counting, UnfairDeal
from pegboard.engine.record import RecordError, parse_records, record_game, verify, write_record
from tests.engine.record.kit import MUGGINS, ONE_DEAL, WON, a_record
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show, stretched
from tests.processes import REPOSITORY

WORDS = [
    *(" go", " timeout", " claims 4", ", muggins 1", " accepted", "pone ", "dealer ", "crib "),
    *(" (1)", " = 31", " by Second", " deals", "\nDeal", "\nPlay ", "\nShow ", "\nScore 0-0\n"),
    *("\nCut 7H 7C\n", "\nResult First wins on time\n", "\nResult Second resigns\n", "\\u{1b}"),
    *('[Counting "manual"]', '[Counting "muggins"]', '[StartScore "119-120"]', '[Target "61"]'),
    *('[Game "2"]', '[Pegboard "2"]', '[Secret "00"]', '[Event "x"]', *ODD_TEXT),
]


def seeds():
    texts = [ONE_DEAL, MUGGINS, f"{WON}Result 121-112, Ana wins\n", ONE_DEAL + MUGGINS]
    texts += ["".join(MUGGINS.splitlines(keepends=True)[:end]) for end in (4, 6, 9)]
    texts.append(write_record(a_record(counting=Counting.MANUAL)))
    return [
        *[text.encode() for text in texts],
        *[ONE_DEAL.encode(encoding) for encoding in ("utf-16", "cp1252")],
        (REPOSITORY / "docs" / "examples" / "whole-game.crib").read_bytes(),
    ]


def mutated(data, random):
    """By whole cards, numbers and lines, which gets past the parser to the rules."""
    parts = re.split(random.choice([rb"\b(\w\w)\b", rb"\b(\d+)\b", rb"(.*\n)"]), data)
    if places := range(1, len(parts), 2):
        here, there = random.choice(places), random.choice(places)
        swapped = parts[there], parts[here]
        parts[here], parts[there] = random.choice([swapped, (b"", parts[there]), swapped[:1] * 2])
    return b"".join(parts)


def check(data):
    try:
        records = parse_records(stretched(data, 11_000))
    except RecordError as error:
        _check_refusal(error)
        return
    assert parse_records("".join(map(write_record, records)).encode()) == records
    for record in records:
        try:
            replayed = verify(record)
        except RecordError as error:
            _check_refusal(error)
        except UnfairDeal as error:
            check_is_fit_to_show(str(error))
        else:
            in_full = record_game(replayed.events, rules=record.rules, players=record.players)
            (read,) = parse_records(write_record(in_full))
            again = verify(read)
            assert again.events == replayed.events or not replayed.game.result
            assert again.game.scores == replayed.game.scores


def _check_refusal(error):
    assert error.line >= 1
    check_is_fit_to_show(str(error), 800)
