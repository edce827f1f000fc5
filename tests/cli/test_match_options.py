import pytest

from pegboard.cli.errors import Mistake
from pegboard.cli.match_options import match_options
from pegboard.engine import OptionsError


def test_every_option_reaches_the_match(new_user, server_address):
    user = new_user(server_address)
    options = "--to 61 --counting manual --games 4 --first-dealer opponent --next-dealer alternate"
    clock = "--clock 5m --reserve 1.5h --on-timeout move"
    said = user.run("play", "random", *options.split(), *clock.split()).stdout
    assert "Deal 1: random deals" in said
    assert "your clock keeps running" in said
    assert user.json("matches")["unfinished"][0]["options"] == {
        "rules": {"target": 61, "counting": "manual", "skunk_points": 2},
        "games": 4,
        "length": "fixed",
        "first_dealer": 1,
        "next_dealer": "alternate",
        "clock": {"per_move_seconds": 300, "reserve_seconds": 5400, "on_timeout": "move"},
    }


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"best_of": 3, "games": 3}, "Give --best-of or --games"),
        ({"best_of": 2}, "could be drawn"),
        ({"games": 0}, "1 to 100 games"),
        ({"to": 100}, "61 or 121"),
        ({"reserve": 60}, "need a clock"),
        ({"clock": 0}, "from 1 second"),
    ],
)
def test_options_that_no_match_can_have_are_explained(options, sentence):
    with pytest.raises((Mistake, OptionsError), match=sentence):
        match_options(**options)
