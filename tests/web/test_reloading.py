"""A reload keeps moves and typing, or warns first. Clocks stop while the server is away."""

import re
import signal
import time

import pytest
from playwright.sync_api import expect

from tests.web.kit import button, call, page_url, token_of
from tests.web.table import answer, held, resign, start_bot_game
from tests.web.tournament_kit import Event, link

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def is_warned_of_reload(page):
    """Reloads the page, whatever it says."""
    warnings = []

    def accept(dialog):
        warnings.append(dialog.type)
        dialog.accept()

    page.on("dialog", accept)
    page.reload()
    page.remove_listener("dialog", accept)
    return warnings == ["beforeunload"]


def test_a_waiting_move_is_sent_though_its_tab_was_closed(visit, server):
    page = visit(name="Ana")
    match_id = start_bot_game(server, page, options={"clock": {"perMoveSeconds": 200}})
    names = "cards => cards.map(card => card.firstChild.ariaLabel)"
    kept = held(page).evaluate_all(names)[2:]
    server.kill()
    try:
        answer(page, "discard")
        expect(page.get_by_text("Your move waits for the connection")).to_be_visible()
        page.close()
    finally:
        server.start()
    page = page.context.new_page()
    page.goto(f"{page_url(server)}#/match/{match_id}")
    expect(held(page)).to_have_count(4)
    assert held(page).evaluate_all(names) == kept
    page.wait_for_function("() => localStorage['pegboard.moves'] === '{}'")


def test_cards_chosen_for_the_crib_stay_chosen(visit, server):
    page = visit(name="Boris")
    start_bot_game(server, page)
    page.keyboard.type("13")
    expect(held(page).and_(page.locator("[aria-pressed=true]"))).to_have_count(2)
    assert not is_warned_of_reload(page)
    expect(held(page)).to_have_count(6)
    assert held(page).and_(page.locator("[aria-pressed=true]")).count() == 2


def test_dealt_cards_end_the_warning_though_the_answer_to_ready_is_lost(visit, server):
    page = visit(name="Branka")
    path = "/pegboard.v1.PlayService/Act"
    page.route(f"**{path}", lambda call: call.fetch(url=server.url + path))
    start_bot_game(server, page)
    assert not is_warned_of_reload(page)


def test_a_typed_score_and_typed_settings_are_kept(visit, server):
    director = visit("#/tournaments/new", name="Cvita")
    director.get_by_label("Name", exact=True).fill("Autumn cup")
    assert not is_warned_of_reload(director)
    expect(director.get_by_label("Name", exact=True)).to_have_value("Autumn cup")

    event = Event(server, director, ["Dino"], overTheBoard=True)
    call(server, "TournamentService/Register", token_of(director), tournament=event.code)
    event.direct(start={})
    director.get_by_label("I won").check()
    director.locator(".score-form [type=number]").fill("88")
    assert not is_warned_of_reload(director)
    expect(director.get_by_label("I won")).to_be_checked()
    expect(director.locator(".score-form [type=number]")).to_have_value("88")

    link(director, "Settings").click()
    director.get_by_label("Name", exact=True).fill("Winter cup")
    assert not is_warned_of_reload(director)
    button(director, "Save the settings").click()
    expect(director.get_by_role("heading", level=1)).to_have_text("Winter cup")


def test_other_typing_gets_a_warning_until_it_is_sent(visit, server):
    director = visit(name="Ema")
    Event(server, director)
    button(director, "Add a player").click()
    director.get_by_label("Name", exact=True).fill("Filip")
    assert is_warned_of_reload(director)

    button(director, "Add a player").click()
    director.get_by_label("Name", exact=True).fill("Filip")
    director.keyboard.press("Enter")
    expect(director.get_by_role("dialog")).to_contain_text("Filip is in.")
    assert not is_warned_of_reload(director)


def test_an_act_that_waits_for_the_server_gets_a_warning(visit, server):
    page = visit(name="Goran")
    start_bot_game(server, page)
    page.route("**/pegboard.v1.PlayService/Act", lambda call: call.abort())
    resign(page)
    assert is_warned_of_reload(page)


def test_the_clocks_show_no_time_while_the_server_is_away(visit, server):
    page = visit(name="Hana")
    start_bot_game(server, page, options={"clock": {"perMoveSeconds": 200}})
    clock = page.get_by_role("timer").first
    server.kill()
    try:
        expect(clock).to_have_text("–:––")
    finally:
        server.start()
    expect(clock).to_have_text(re.compile(r"\d:\d\d"))

    # When only this device is offline, the server does go on counting.
    page.context.set_offline(True)
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    expect(clock).to_have_text(re.compile(r"\d:\d\d"))


def test_a_clock_does_not_stop_at_zero_when_the_server_hangs(visit, server):
    page = visit(name="Ivo")
    page.clock.install()
    start_bot_game(server, page, options={"clock": {"perMoveSeconds": 200}})
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.clock.fast_forward(201_000)
        expect(page.get_by_role("timer").first).to_have_text("–:––", timeout=5000)
    finally:
        server.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("change", [-3600, 3600])
def test_setting_the_devices_clock_does_not_change_the_countdown(visit, server, change):
    page = visit(name=f"Traveller {change}")
    page.clock.install()
    start_bot_game(server, page, options={"clock": {"perMoveSeconds": 200}})
    clock = page.locator(".clock.running").first
    expect(clock).to_be_visible()
    page.clock.set_system_time(time.time() + change)
    page.clock.run_for(21_000)
    expect(clock).to_have_text(re.compile(r"^2:\d\d$"))
