"""`score` and `peg`, and what every command shares."""

import os
import subprocess

import pytest

from tests.processes import program

HANDS = ("--pone", "KC 9D 7H 4S", "--dealer", "QD TC JH 2S")


@pytest.mark.parametrize(
    ("words", "points"),
    [
        ("5H 5C 5S JD 5D", 29),
        ("9H 9C 8S 7D", 10),
        ("♥9,c9-8♠7d6S", 16),
        ("2H 4H 6H 10H KS", 4),
        ("2H 4H 6H 0H KS --crib", 0),
    ],
)
def test_score_counts_a_hand_however_it_is_typed(user, words, points):
    assert user.json("score", *words.split())["points"] == points


def test_score_calls_the_hand_as_at_the_table(user):
    said = " ".join(user.run("score", "9H 9C 8S 7D 6S").stdout.split())
    assert "fifteen six, a pair is eight, and two runs of four is sixteen." in said
    assert "Total 16" in said


def test_peg_gives_each_sides_total(user):
    order = ["KC", "QD", "9D", "2S", "7H", "TC", "4S", "JH"]
    report = user.json("peg", *HANDS, *order)
    assert (report["pone"], report["dealer"], report["finished"]) == (0, 4, True)


def test_peg_pays_the_go_to_whoever_played_last_in_a_play_that_stops_short(user):
    said = user.run("peg", "--pone", "KC 9D 7H 4S", "--dealer", "QD TC JH 8S", "KC QD 9D").stdout
    assert "the go for one" in said
    assert "Total: pone 1, dealer 0" in said


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (("score", "5H 5H 5S JD"), "5H is there twice"),
        (("score", "5H 5X 5S JD"), "'5X' is not a card"),
        (("score", "5H 5C 5S"), "but got 3: 5H 5C 5S"),
        (("peg", *HANDS, "QD"), "QD is out of turn. Here pone must play KC, 9D, 7H or 4S."),
        (("peg", *HANDS, "AS"), "AS is in neither hand"),
        (("peg", *HANDS, "KC QD 9D TC"), "TC would take the count to 39. You can play 2S."),
        (("peg", "--pone", "KC", *HANDS[2:], "KC"), "--pone: Expected 4 cards but got 1"),
    ],
)
def test_a_mistake_gets_a_sentence_that_names_it(user, words, sentence):
    assert sentence in user.refused(*words)


def test_the_locale_chooses_the_language_and_ascii_gets_its_nearest_letters(user):
    said = user.run("score", "5H 5C KS 2D", LANGUAGE="hr_HR", PYTHONIOENCODING="ascii").stdout
    assert "Petnaest dva, petnaest cetiri i par je sest." in said
    assert said.isascii()
    assert "?" not in said


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_closed_pipe_ends_it_in_silence(user, form):
    reader, writer = os.pipe()
    os.close(reader)
    command = [program("pegboard"), "score", "5H5C5SJD5D", *form]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=user.environment())
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
