import random
import re
from string import Formatter

import pytest

from pegboard import engine
from pegboard.cli.words import LANGUAGES, catalogue, means, word_refusal
from pegboard.cli.words.calls import call
from pegboard.cli.words.results import word_game_result, word_time
from pegboard.engine import DECK, Card, Ending, GameResult, Seat, count_hand, parse_cards
from tests.processes import REPOSITORY


def placeholders(language):
    return {
        key: {name for _, name, _, _ in Formatter().parse(text) if name}
        for key, text in catalogue(language).items()
    }


def test_every_catalogue_has_the_same_keys_and_placeholders():
    assert {"en", "hr"} <= set(LANGUAGES)
    for language in LANGUAGES:
        assert placeholders(language) == placeholders("en")
        assert len(catalogue(language)["call.numbers"].split(",")) == 30


def test_each_refusal_is_worded_from_facts_that_the_protocol_promises():
    protocol = (REPOSITORY / "proto/pegboard/v1/error.proto").read_text(encoding="utf-8")
    described = {
        reason: text for text, reason in re.findall(r"([^;]*)ERROR_REASON_(\w+) =", protocol)
    }
    for key, names in placeholders("en").items():
        if key.startswith("refusal."):
            facts = described[key.removeprefix("refusal.")].partition("Facts:")[2]
            assert names <= set(re.findall(r"\w+", facts)), key


def test_the_english_calls_are_the_engines_own():
    dealer = random.Random(1)
    for deck in (DECK, DECK[12:28], DECK[28:44]):  # few ranks make for rich hands
        for _ in range(500):
            *hand, starter = dealer.sample(deck, 5)
            for scored in (count_hand(hand, starter), engine.score_pile(hand[:3])):
                assert call(scored) == engine.call(scored)


def test_a_hand_is_called_in_croatian(croatian):
    assert call(count_hand(parse_cards("9H 9C 8S 7D"), Card("6S"))) == (
        "petnaest dva, petnaest četiri, petnaest šest, par je osam i dva niza od četiri je šesnaest"
    )


def test_a_refusal_is_worded_from_its_facts(croatian):
    facts = {"card": "KH", "count": "34", "playable": "4C 6D"}
    assert word_refusal("OVER_THIRTY_ONE", facts).endswith("na 34. Možeš igrati 4C ili 6D.")
    assert word_refusal("OVER_THIRTY_ONE", {}) is None
    assert word_refusal("A_REASON_FROM_A_NEWER_SERVER", facts) is None


def test_commands_are_understood_in_both_languages(croatian):
    assert means("keys.resign", "Predaja")
    assert means("keys.resign", "resign")
    assert not means("keys.resign", "")


@pytest.mark.parametrize(
    ("scores", "ending"),
    [
        ((91, 121), "Bo wins, 121-91."),
        ((90, 121), "A skunk!"),
        ((60, 121), "A double skunk!"),
        ((30, 61), "A lurch!"),
    ],
)
def test_a_result_names_a_skunk(scores, ending):
    result = GameResult(Seat.SECOND, Ending.PEGGED_OUT, scores, scores[1], Seat.FIRST)
    assert word_game_result(result, ("Ana", "Bo")).endswith(ending)


def test_times_read_as_on_a_clock():
    times = [-1, 0.2, 90, 3 * 3600, 30 * 24 * 3600]
    assert list(map(word_time, times)) == ["0:00", "0:01", "1:30", "3 h", "30 d"]
