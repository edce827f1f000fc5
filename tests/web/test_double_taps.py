"""The second half of a double tap does not press a control that has just replaced the first."""

import time

import pytest
from playwright.sync_api import expect

from tests.web.kit import PATIENCE_MS, PHONE, button, call, token_of
from tests.web.table import answer, held, play_until, start_bot_game
from tests.web.tournament_kit import Event

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

MUGGINS = {"counting": "COUNTING_MUGGINS", "firstDealer": 1}


class Finger:
    """Each tap states its own time, so the gap between two is exact however busy the machine is."""

    def __init__(self, page):
        self.browser = page.context.new_cdp_session(page)
        self.time = time.time() + 1
        page.evaluate("window.timeStretch = 1")

    def tap(self, point, after_seconds=0.15):
        self.time += after_seconds
        press = {"button": "left", "clickCount": 1, "timestamp": self.time, **point}
        for kind in ("mousePressed", "mouseReleased"):
            self.browser.send("Input.dispatchMouseEvent", {"type": kind, **press})

    def press(self, key, after_seconds=0.15):
        self.time += after_seconds
        text = "\r" if key == "Enter" else key
        press = {"key": key, "windowsVirtualKeyCode": ord(text), "timestamp": self.time}
        self.browser.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": text, **press})
        self.browser.send("Input.dispatchKeyEvent", {"type": "keyUp", **press})


def point_on(control, across=0.5):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}


def last_event(server, page, match_id):
    page.wait_for_timeout(500)  # for a move that should not have been made to arrive
    update = call(server, "MatchService/GetMatch", token_of(page), matchId=match_id)["update"]
    return update["lastEvent"]


def wait_for_a_move(server, page, match_id, before):
    give_up_at = time.monotonic() + PATIENCE_MS / 1000
    while last_event(server, page, match_id) <= before:
        assert time.monotonic() < give_up_at


def test_a_card_that_slides_under_the_finger_is_played_only_by_a_later_tap(visit, server):
    page = visit(name="Ana", size=PHONE)
    match_id = start_bot_game(server, page, seed="a", options={"firstDealer": 1})
    page.keyboard.type("56\n")
    play_until("play", page)
    finger, point = Finger(page), point_on(held(page).first, across=0.8)
    finger.tap(point)
    expect(held(page)).to_have_count(3)
    before = last_event(server, page, match_id)
    finger.tap(point)
    assert last_event(server, page, match_id) == before
    finger.tap(point, after_seconds=0.3)
    wait_for_a_move(server, page, match_id, before)


def test_quick_taps_on_different_cards_all_count(visit, server):
    page = visit(name="Boris", size=PHONE)
    match_id = start_bot_game(server, page, seed="a", options={"firstDealer": 1})
    finger = Finger(page)
    finger.tap(point_on(held(page).nth(4), across=0.9))
    finger.tap(point_on(held(page).nth(5), across=0.1))
    finger.tap(point_on(button(page, "Lay away")))
    expect(held(page)).to_have_count(4)
    finger.tap(point_on(held(page).last))
    expect(held(page)).to_have_count(3)
    before = last_event(server, page, match_id)
    finger.tap(point_on(held(page).first))
    wait_for_a_move(server, page, match_id, before)


def reach_the_opponents_crib(server, page):
    match_id = start_bot_game(server, page, seed="a", options=MUGGINS)
    play_until("muggins", page)
    answer(page, "muggins")
    expect(button(page, "Show the crib")).to_be_visible()
    return match_id, last_event(server, page, match_id)


@pytest.mark.parametrize("pace", [0, 0.5])
def test_a_double_tap_on_show_the_crib_does_not_accept_its_claim(visit, server, pace):
    page = visit(name=f"Cvita {pace}", size=PHONE, pace=pace)
    match_id, before = reach_the_opponents_crib(server, page)
    finger, point = Finger(page), point_on(button(page, "Show the crib"))
    finger.tap(point)
    expect(button(page, "Accept the claim")).to_be_visible()
    finger.tap(point)
    assert last_event(server, page, match_id) == before


def test_a_held_enter_key_presses_one_button_and_a_new_press_the_next(visit, server):
    page = visit(name="Dino")
    match_id, before = reach_the_opponents_crib(server, page)
    button(page, "Show the crib").focus()
    page.keyboard.down("Enter")
    button(page, "Accept the claim").focus()
    page.keyboard.down("Enter")  # Playwright sends this one as a repeat.
    assert last_event(server, page, match_id) == before
    page.keyboard.up("Enter")
    page.keyboard.press("Enter")
    wait_for_a_move(server, page, match_id, before)


def test_a_double_press_of_enter_does_not_accept_the_next_claim(visit, server):
    page = visit(name="Goran")
    match_id, before = reach_the_opponents_crib(server, page)
    button(page, "Show the crib").focus()
    finger = Finger(page)
    finger.press("Enter")
    expect(button(page, "Accept the claim")).to_be_visible()
    finger.press("Enter")
    assert last_event(server, page, match_id) == before
    finger.press("Enter", after_seconds=0.3)
    wait_for_a_move(server, page, match_id, before)


def test_a_double_press_of_a_key_plays_no_second_card(visit, server):
    page = visit(name="Hana")
    match_id = start_bot_game(server, page, seed="a", options={"firstDealer": 1})
    page.keyboard.type("56")
    finger = Finger(page)
    for key, cards_left in ("Enter", 4), ("1", 3):
        finger.press(key)
        expect(held(page)).to_have_count(cards_left)
        before = last_event(server, page, match_id)
        finger.press(key)
        assert last_event(server, page, match_id) == before
    finger.press("1", after_seconds=0.5)
    wait_for_a_move(server, page, match_id, before)


def test_a_double_tap_removes_one_forced_pair(visit, server):
    director = visit(name="Ivo")
    Event(server, director, ["Ana", "Boris", "Cvita", "Dino"], overTheBoard=True).direct(start={})
    button(director, "Pair again").click()
    for _ in range(2):
        button(director, "Choose two who must meet").click()
    # A centred dialog moves as it shrinks, but one that is scrolled or fills a phone does not.
    director.get_by_role("dialog").evaluate("dialog => dialog.style.marginTop = '0'")
    finger, point = Finger(director), point_on(button(director, "Remove").first)
    finger.tap(point)
    finger.tap(point)
    assert button(director, "Remove").count() == 1


def test_a_double_tap_on_pause_does_not_carry_on(visit, server):
    director = visit(name="Ema")
    event = Event(server, director, ["Ana", "Boris"], overTheBoard=True)
    event.direct(start={})
    finger, point = Finger(director), point_on(button(director, "Pause"))
    finger.tap(point)
    expect(button(director, "Carry on")).to_be_enabled()
    finger.tap(point)
    director.wait_for_timeout(500)
    assert event.state()["tournament"].get("paused")


def test_a_double_tap_does_not_answer_the_dialog_that_it_opens(visit, server):
    page = visit(name="Filip", size=PHONE)
    start_bot_game(server, page)
    button(page, "Menu").click()
    finger = Finger(page)
    point = point_on(button(page, "Resign the game"))
    finger.tap(point)
    # Which control lands under the finger depends on the screen and the language.
    button(page, "Resign").evaluate(
        """(button, { x, y }) => {
          const box = button.getBoundingClientRect();
          button.closest("dialog").style.translate = `${x - box.x - 9}px ${y - box.y - 9}px`;
        }""",
        point,
    )
    finger.tap(point)
    page.wait_for_timeout(500)
    assert page.locator(".outcome").count() == 0
