import pytest

from tests.cli.kit import FIRST_CARDS
from tests.processes import REPOSITORY

GAME = str(REPOSITORY / "docs" / "examples" / "whole-game.crib")


def test_a_dealer_puts_two_fives_in_their_own_crib_and_pone_does_not(user):
    cards = ["5H", "5C", "2D", "2S", "9D", "KH"]
    as_dealer = user.json("hint", *cards, "--dealer")["discards"]
    as_pone = user.json("hint", *cards, "--score", "10-20")["discards"]

    fives = [[way["discard"] for way in ways].index(["5C", "5H"]) for ways in (as_dealer, as_pone)]
    assert fives[0] < 8 and fives[1] == 14
    assert all(way["crib"] > 0 for way in as_dealer) and all(way["crib"] < 0 for way in as_pone)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("5H 5C 2D", "Expected 6 cards but got 3"),
        ("5H 5C 2D 2S 9D KH --score lots", "'lots' is not a score"),
        ("5H 5C 2D 2S 9D KH --score 70-0 --to 61", "from 0 to 60, not 70"),
        ("5H 5C 2D 2S 9D KH --skunk-points 5", "2, 3 or 4 game points, not 5"),
    ],
)
def test_a_hint_for_an_impossible_position_says_why(user, words, cause):
    assert cause in user.refused("hint", *words.split())


def test_a_review_fits_the_terminal_and_names_the_worst_move(user):
    worst = max(user.json("review", GAME)["decisions"], key=lambda decision: decision["cost"])
    lines = user.run("review", GAME, PYTHONIOENCODING="ascii").stdout.splitlines()

    assert max(map(len, lines)) <= 80
    (line,) = [line for line in lines if line.endswith(f"{worst['cost']:.1%}")]
    assert line.split()[:2] == [str(worst["deal"]), "Ana"]
    assert "the last there is game 1" in user.refused("review", GAME, "--game", "2")


def test_hints_and_reviews_are_in_game_points_when_a_skunk_pays_extra(user):
    words = "hint 4H 8C 8S 9D 9S KC --score 108-84 --skunk-points 3"
    hint = user.run(*words.split(), PYTHONIOENCODING="ascii").stdout.splitlines()
    review = user.run("review", GAME, "--skunk-points", "3").stdout.splitlines()

    heading = next(place for place, line in enumerate(hint) if line.endswith("Game points"))
    assert hint[heading + 1].split()[:2] == ["4H", "KC"]
    assert "A skunk pays 3, so each move's cost is in game points." in review
    assert max(map(len, hint + review)) <= 80


def test_a_rated_game_reaches_the_leaderboard_the_history_and_the_coach(new_user, server_address):
    ana = new_user(server_address, "[bold]Ana")
    assert "Nobody here has a rating" in ana.run("leaderboard").stdout
    assert "rated" in ana.run("play", "greedy", "--to", "61", "--rated", typing=FIRST_CARDS).stdout

    while not ana.json("leaderboard", "--bots")["players"]:
        pass
    (change,) = ana.json("rating")["history"]
    assert (change["opponent"], change["wins"] + change["losses"]) == ("greedy", 1)
    assert "[bold]Ana" in ana.run("leaderboard").stdout
    assert "As dealer" in ana.run("rating", "greedy").stdout
    assert ana.json("review", change["match"])["players"] == ["[bold]Ana", "greedy"]
