"""Every screen says what it should, fits a phone, and passes axe."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.kit import DESKTOP, MARKUP, PHONE, assert_accessible, button, go
from tests.web.table import STICKING_OUT, answer, create_match, play_until, resign, start_bot_game

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def test_every_part_of_a_game_fits_a_phone(visit, server):
    page = visit(name="W" * 32, size=PHONE)
    start_bot_game(server, page, seed="a", options={"counting": "COUNTING_MUGGINS"})
    for question in ("discard", "play", "claim", "next", "muggins"):
        play_until(question, page)
        assert_accessible(page)
        assert page.evaluate(STICKING_OUT) == []
    for dialog in ("The game so far", "Menu"):
        button(page, dialog).click()
        assert_accessible(page)
        page.keyboard.press("Escape")
    page.set_viewport_size(DESKTOP)
    assert_accessible(page)


def test_a_rated_game_is_reviewed_and_reaches_the_leaderboard(visit, server):
    page = visit(name=MARKUP, size=PHONE)
    start_bot_game(server, page, rated=True)
    answer(page, "discard")
    play_until("next", page)
    resign(page)
    expect(page.locator(".outcome")).to_contain_text(f"{MARKUP} resigns")
    assert_accessible(page)

    page.get_by_role("link", name="Review the game").click()
    expect(page.locator(".replay .hand [role=img]")).to_have_count(12)
    expect(button(page, "Step forward")).to_be_in_viewport()
    button(page, "Step forward").click()
    expect(page.locator(".replay .hand [role=img]")).to_have_count(10)
    expect(page.locator(".caption")).to_contain_text(re.compile("Nothing was better|Better:"))
    assert_accessible(page)
    with page.expect_download() as saving:
        button(page, "Save the record").click()
    assert "greedy" in saving.value.path().read_text("utf-8")

    page.get_by_role("link", name="Ratings").click()
    expect(page.get_by_role("row").filter(has_text=MARKUP)).to_contain_text("0–1")
    assert_accessible(page)
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("link", name="Replay")).to_be_visible()
    assert_accessible(page)


def test_the_calculator_counts_the_best_hand_and_keeps_the_fives(visit):
    page = visit("#/hand", size=PHONE)
    page.get_by_label("Or type them").fill("5h 5♣ 5d Js")
    button(page, "five of spades").click()
    expect(page.get_by_text("29 points")).to_be_visible()
    expect(page.locator(".phrases button").nth(8)).to_have_text("four of a kind is twenty-eight")
    assert_accessible(page)

    page.get_by_label("Or type them").fill("5H 5C 5D 5S 9C 2D")
    best = page.get_by_role("row").nth(1).get_by_role("img")
    expect(best).to_have_text(["2", "9"])
    assert_accessible(page)


def test_the_rules_count_in_croatian(visit):
    page = visit("#/learn", size=PHONE, locale="hr-HR")
    expect(page.locator(".phrases button").last).to_have_text("dva niza od četiri je šesnaest")
    assert_accessible(page)
    button(page, "English").click()
    expect(page.locator(".phrases button").last).to_have_text("two runs of four is sixteen")


def test_the_other_screens(visit, server):
    page = visit(name="Ana", size=PHONE)
    create_match(server, page, withCode={})
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    button(page, "Copy the link").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert_accessible(page)
    for address, text in {
        "#/": "Your matches",
        "#/new": "Who counts the hands",
        "#/lobby": "Nobody is waiting",
        "#/join/AAAAAA": "That code is wrong",
        "#/match/none": "There is no such match",
        "#/%zz": "Nothing is here",
    }.items():
        go(page, address)
        expect(page.get_by_text(text)).to_be_visible()
        assert_accessible(page)
