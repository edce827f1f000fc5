"""Any text gives records or a RecordError, and what is read can be written again."""

import random
import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from pegboard.engine import DECK, UnfairDeal
from pegboard.engine.record import IllegalRecord, RecordError, parse_records, verify, write_record
from tests.engine.record.kit import MUGGINS, ONE_DEAL, WON, a_record

SAMPLES = [ONE_DEAL, MUGGINS, WON + "Result 121-112, Ana wins\n", write_record(a_record())]
WORDS = [
    *("go", "timeout", "claims 4", "muggins 1", "accepted", "pone", "dealer", "crib", "resigns"),
    *("\nDeal", "\nPlay", "\nShow", "\nResult First wins on time\n", "\nResult Second resigns\n"),
    *("0", "1", "30", "120", "9" * 5000, "(1)", "=", "/", "-", "#", '"', "[", "]", "\\", "\n"),
    *("\x00", "\x1b[2J", "\u202e", "\ud800", "\\u{1b}", "ſ", "İ", "²", "٣", "manual", ""),
]


def outcome(text):
    try:
        for record in parse_records(text):
            assert parse_records(write_record(record)) == [record]
            verify(record)
    except RecordError as error:
        assert error.line >= 1
        assert str(error).isprintable()
        assert len(str(error)) < 400
        return type(error)
    except UnfairDeal:
        return UnfairDeal
    return "read"


def mangled(rng):
    text = rng.choice(SAMPLES)
    for _ in range(rng.choice([1, 1, 2, 4])):
        parts = re.findall(rng.choice([r".*\n?", r"\w+|\W", r"\w+|\W"]), text) or [""]
        here, there = rng.randrange(len(parts)), rng.randrange(len(parts))
        word = rng.choice([rng.choice(WORDS), rng.choice(DECK).name, parts[there]])
        match rng.randrange(5):
            case 0:
                parts[here] = word
            case 1:
                parts[here] += f" {word} "
            case 2:
                parts[here], parts[there] = parts[there], parts[here]
            case 3:
                del parts[here]
            case 4:
                del parts[here:]
        text = "".join(parts)
    return text


def test_a_mangled_record_is_read_or_refused():
    rng = random.Random(1)
    outcomes = Counter(outcome(mangled(rng)) for _ in range(3000))
    assert set(outcomes) == {"read", RecordError, IllegalRecord, UnfairDeal}


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.sampled_from(["utf-8", "utf-16", "utf-16-be", "utf-32"]), st.integers(0, 400), st.binary()
)
def test_any_bytes_are_read_or_refused(encoding, place, noise):
    saved = ONE_DEAL.encode(encoding)
    assert outcome(saved[:place] + noise + saved[place:]) in ("read", RecordError, IllegalRecord)


def test_a_card_that_is_played_twice_is_written_so_that_it_can_be_read():
    assert outcome(ONE_DEAL.replace("9D 2S (2)", "9D | KC")) is IllegalRecord
