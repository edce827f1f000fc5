"""The coach plays for game points where a skunk pays extra."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.kit import PHONE, assert_accessible
from tests.web.table import STICKING_OUT, answer, play_until, resign, start_bot_game

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def test_the_calculator_plays_for_a_skunk_that_pays_extra(visit):
    page = visit("#/hand/4H8C8S9D9SKC", size=PHONE)
    page.get_by_role("radio", name="Theirs").check()
    page.get_by_label("My score").fill("108")
    page.get_by_label("Their score").fill("84")
    best = page.get_by_role("row").nth(1).get_by_role("img")
    expect(best).to_have_text(["9", "K"])

    page.get_by_role("radio", name="3", exact=True).check()

    expect(best).to_have_text(["4", "K"])
    expect(page.get_by_role("columnheader", name="Game points")).to_be_visible()
    assert page.evaluate(STICKING_OUT) == []
    assert_accessible(page)


def test_the_review_of_such_a_game_gives_costs_in_game_points(visit, server):
    page = visit(name="Ana", size=PHONE)
    start_bot_game(server, page, seed="a", options={"skunkPoints": 3})
    answer(page, "discard")
    play_until("next", page)
    resign(page)

    page.get_by_role("link", name="Review the game").click()

    expect(page.get_by_text("A skunk pays 3, so each move’s cost")).to_be_visible()
    expect(page.locator(".slips li").first).to_contain_text(re.compile(r"−\d\.\d\d$"))
