"""Records as people type and save them, and text that is no record."""

import codecs
import pickle

import pytest

from pegboard.engine import Ending, Rules, Seat
from pegboard.engine.record import IllegalRecord, RecordError, parse_records, replay
from tests.engine.record.kit import MUGGINS, ONE_DEAL, WON, edited, read


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n  \n\t"),
        ("\n", ' # a [Tag "in"] a comment\n# and another\n'),
        (" ", "\t"),
        (" ", "\u00a0"),
        (" ", "   "),
        ('"Ana"', "“Ana”"),
        ('"Ana"', "„Ana“"),
        ('"Ana"', "'Ana'"),
        ('"Ana"]\n', "Ana ] "),
        ("[First", "[ FIRST"),
        ("17-2", "17 – 2"),
        ("17-2", "17:2"),
        ("17-2", "17 to 2"),
        ("17-2", "１７－２"),
        ("Starter", "STARTER:"),
        ("Deal 1 by First", "deal 1: ANA deals"),
        ("Deal 1 by First", "Deal first"),
        ("4S 7H 9D KC / 2C 3D", "kc,2c,9d,3d,7h,4s/3d,2c"),
        ("2S TC JH QD", "♠2-♣10-♥J-♦Q"),
        ("7H TC 4S JH (2) = 31", "7♥️0♧4sjh(+2)=31"),
        ("\nPlay 7H", "\n     7H"),
        ("\nPlay 7H", " | 7H"),
        ("\nPlay 7H TC", " 7H\nTC"),
        ("pone 2, dealer 9, crib 4", "2 9 4"),
        ("pone 2, dealer 9, crib 4", "Pone: 2\nshow DEALER 9; Crib 4"),
        ("Score 17-2\n", "Score 17-2\n\x1a"),
    ],
)
def test_other_ways_to_type_the_same_record(old, new):
    assert old in ONE_DEAL
    assert read(ONE_DEAL.replace(old, new)) == read(ONE_DEAL)


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title])
def test_letter_case_makes_no_difference(case):
    text = MUGGINS.replace("KH TH", "KH timeout TH") + "Result First wins by resignation"
    assert read(case(text)) == read(text)


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "latin-1"],
)
def test_a_file_is_read_however_it_was_saved(encoding):
    assert read(ONE_DEAL.replace("\n", "\r\n").encode(encoding)) == read(ONE_DEAL)


def test_a_big_endian_mark_is_obeyed():
    assert read(codecs.BOM_UTF16_BE + ONE_DEAL.encode("utf-16-be")) == read(ONE_DEAL)


def test_another_code_page_can_be_named():
    saved = ONE_DEAL.replace("Zoë", "Čedo").encode("cp1250")
    assert parse_records(saved, code_page="cp1250")[0].players == ("Ana", "Čedo")


def test_files_saved_in_different_ways_can_be_joined():
    saved = b"".join(ONE_DEAL.encode(way) for way in ("cp1252", "utf-8-sig", "utf-8"))
    assert parse_records(saved) == [read(ONE_DEAL)] * 3


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ('"Ana "Ace" Horvat"', 'Ana "Ace" Horvat'),
        (r'"C:\users\ana"', r"C:\users\ana"),
        ('"Table #4 [final]"', "Table #4 [final]"),
        ("“Ana’s”", "Ana’s"),
        ("Club night", "Club night"),
    ],
)
def test_a_tag_typed_without_escapes(typed, value):
    assert read(f"[Event {typed}]\n{ONE_DEAL}").tags == {"Event": value}


def test_no_tag_is_needed():
    record = read(ONE_DEAL[ONE_DEAL.index("Cut") :])
    assert (record.players, record.rules, record.number) == (("First", "Second"), Rules(121), 1)


def test_a_third_hand_starts_the_next_deal():
    text = ONE_DEAL + "Pone AS 2S 3S 4S 5S 6S\nDealer AH 2H 3H 4H 5H 6H"
    assert replay(read(text)).game.deal[:2] == (2, Seat.SECOND)


@pytest.mark.parametrize(
    ("typed", "winner", "ending", "scores"),
    [
        ("98-121", Seat.SECOND, Ending.PEGGED_OUT, (98, 121)),
        ("ZOË wins", Seat.SECOND, Ending.PEGGED_OUT, None),
        ("First wins 121 - 98.", Seat.FIRST, Ending.PEGGED_OUT, (121, 98)),
        ("Ana resigns", Seat.SECOND, Ending.RESIGNED, None),
        ("Ana wins 17-2 by resignation", Seat.FIRST, Ending.RESIGNED, (17, 2)),
        ("second wins on time, 17-2", Seat.SECOND, Ending.OUT_OF_TIME, (17, 2)),
    ],
)
def test_ways_to_give_a_result(typed, winner, ending, scores):
    result = read(f"{ONE_DEAL}Result {typed}").result
    assert (result.winner, result.ending, result.scores) == (winner, ending, scores)


def test_a_player_called_second_does_not_take_that_seats_name():
    text = ONE_DEAL.replace("Ana", "Second") + "Result Second resigns"
    assert read(text).result.winner is Seat.FIRST


def test_a_name_that_both_have_names_nobody():
    with pytest.raises(RecordError, match="Line 12: 'Ana' does not name one player"):
        read(ONE_DEAL.replace("Zoë", "ana") + "Result Ana resigns")


def refusal(text):
    with pytest.raises(RecordError) as caught:
        parse_records(text)
    assert not isinstance(caught.value, IllegalRecord)
    assert str(caught.value).startswith(f"Line {caught.value.line}: ")
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 300
    return caught.value


@pytest.mark.parametrize(
    ("tag", "cause"),
    [
        ('[Pegboard "2"]\n{a: new syntax}', "newer than format 1. Upgrade"),
        ('[Pegboard "one"]', "'one' is not a format"),
        ('[Event "Club night"', "is not a tag"),
        ('[Event "Club" night]', "is not a tag"),
        ('[Target "100"]', "61 or 121, not to 100"),
        ('[Counting "\x1b[2J"]', r"'\x1b[2J' is not a way of counting"),
        (r'[Counting "\u{9b}\u{202e}"]', r"'\x9b\u202e' is not a way of counting"),
        (r'[Event "\u{d800}"]', "broken character"),
        (r'[Event "\u{ffffff}"]', "is no character"),
        ('[Game "0"]', "1 to 100"),
        ('[Game "101"]', "1 to 100"),
        ('[Game "99999999999999"]', "up to three digits"),
        ('[Game "²³x"]', "up to three digits"),
        ('[StartScore "121-0"]', "Start both players below 121"),
        ('[StartScore "-1-0"]', "is not a score"),
        ('[Secret "abc"]', "pairs of hexadecimal digits"),
        ('[FirstRandomness "zz"]', "pairs of hexadecimal digits"),
        (f'[Secret "{"ab" * 65}"]', "up to 64 pairs"),
        ('[Commitment "abcd"]', "64 digits, not 4"),
        ('[Result "121-98"]', "not a tag. Put it after the last deal"),
        pytest.param(f'[Event "{"x" * 1001}"]', "too long", id="long tag"),
        pytest.param("#" * 1_000_000, "1,000,000 characters", id="long line"),
    ],
)
def test_a_bad_tag(tag, cause):
    error = refusal(f"\n{tag}\n{ONE_DEAL}")
    assert error.line == 2
    assert cause in error.message


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[Second", "[first", 2, "also on line 1"),
        ("Zoë", "Zo\x07", 2, "control character"),
        ("Cut 4D KS", "Cut 4D", 3, "Expected 2 cards but got 1"),
        ("Cut 4D KS", "Starter 4D", 3, "before any deal"),
        ("Deal 1", "Deal 2", 4, "This is deal 1, not deal 2"),
        ("by First", "by Bo", 4, "'Bo' does not name one player"),
        ("Dealer 2S TC JH QD / 5H 6H\n", "", 4, "Deal 1 lacks a hand"),
        ("4S 7H", "4X 7H", 5, "'4X' is not a card"),
        ("4S 7H", "7H", 5, "six cards, not 5"),
        ("2C 3D", "2C", 5, "Expected 2 cards"),
        ("2C 3D", "2C 4S", 5, "4S is there twice"),
        ("Dealer", "Pone", 6, "on line 5 already"),
        ("Starter 5S", "Cut 5S", 7, "write Starter"),
        ("Starter 5S", "Startr 5S", 7, "cannot start with 'Startr'"),
        ("Starter 5S", "Starter 5S\nStarter 6S", 8, "out of place"),
        ("Play KC", "Play go KC", 8, "'go' comes before any card"),
        ("2S (2)", "2S (2) (2)", 8, "'(2)' after 2S is one too many"),
        ("2S (2)", "2S go go go", 8, "'go' after 2S is one too many"),
        pytest.param("(2)", f"({'9' * 5000})", 8, "up to three digits", id="huge points"),
        ("4S JH", "4S JH AS", 9, "eight cards, and then comes AS"),
        ("pone 2", "pone two", 10, "'two' makes no sense in the show"),
        ("pone 2", "pone -2", 10, "'-2' makes no sense in the show"),
        ("pone 2, dealer 9", "dealer 9, pone 2", 10, "in that order"),
        ("crib 4", "crib 4 7", 10, "Give each once"),
        ("pone 2", "pone 2, muggins 2", 10, "answers no claim"),
        ("17-2", "17", 11, "'17' is not a score"),
        (None, "Play AS", 12, "out of place"),
        (None, "Result a draw", 12, "is not a result"),
        (None, "Result 1-2 First wins 3-4", 12, "is not a result"),
        (None, "Result 17-2 on time", 12, "is not a result"),
        (None, "Result Ana resigns\nCut 2C 3C", 13, "ended with the result on line 12"),
        (None, '[Event "Late"]', 12, "put these tags above their game"),
    ],
)
def test_a_bad_line(old, new, line, cause):
    error = refusal(edited(ONE_DEAL, old, new))
    assert error.line == line
    assert cause in error.message


@pytest.mark.parametrize("text", ["", b"", "\n# nothing yet\n", codecs.BOM_UTF8])
def test_a_file_with_no_game(text):
    assert "no game here" in refusal(text).message


@pytest.mark.parametrize(
    ("data", "line"), [(ONE_DEAL.encode() + b"\x81\x8d", 12), (ONE_DEAL.encode("utf-16")[:-1], 11)]
)
def test_bytes_that_are_not_text(data, line):
    error = refusal(data)
    assert error.line == line
    assert "Save the record as plain text" in error.message


def test_lines_are_counted_through_the_whole_file():
    assert refusal(WON + edited(ONE_DEAL, "5S", "5X")).line == 11 + 7


def test_an_error_can_cross_between_processes():
    assert str(pickle.loads(pickle.dumps(RecordError("No.", 3)))) == "Line 3: No."


def test_a_record_copied_with_its_code_fence():
    assert read(f"```record\n{ONE_DEAL}```\n") == read(ONE_DEAL)
