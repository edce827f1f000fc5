"""An act that is cancelled while it waits for the connection never happens."""

import signal

import pytest
from playwright.sync_api import expect

from tests.web.kit import button, call, go, token_of
from tests.web.table import held, resign, start_bot_game
from tests.web.tournament_kit import Event, box, confirm, link

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

OFFLINE = "The connection is lost"
FOUR = ["Ana", "Boris", "Cvita", "Dino"]


def go_offline(page):
    page.context.set_offline(True)
    expect(page.get_by_text(OFFLINE).first).to_be_attached()


def reconnect(page):
    page.context.set_offline(False)
    expect(page.get_by_text(OFFLINE)).to_have_count(0)
    page.wait_for_timeout(2000)  # A call that is still being retried is sent within a second.


@pytest.mark.parametrize("way_out", ["Cancel", "Close", "Escape"])
def test_a_cancelled_resignation_leaves_the_game_to_be_played(visit, server, way_out):
    page = visit(name=f"Resigner {way_out}")
    start_bot_game(server, page)
    go_offline(page)
    resign(page)
    if way_out == "Escape":
        page.keyboard.press("Escape")
    else:
        button(page, way_out).click()
    reconnect(page)
    assert page.locator(".outcome").count() == 0
    page.keyboard.type("12")
    button(page, "Lay away").click()
    expect(held(page)).to_have_count(4)


def test_a_resignation_that_is_not_cancelled_is_sent_later(visit, server):
    page = visit(name="Patient")
    start_bot_game(server, page)
    go_offline(page)
    resign(page)
    page.context.set_offline(False)
    expect(page.locator(".outcome")).to_contain_text("Patient resigns")


def test_a_cancelled_resignation_is_not_left_with_a_server_that_hangs(visit, server):
    page = visit(name="Unheard")
    start_bot_game(server, page)
    server.process.send_signal(signal.SIGSTOP)
    try:
        resign(page)
        button(page, "Cancel").click()
    finally:
        server.process.send_signal(signal.SIGCONT)
    reconnect(page)
    assert page.locator(".outcome").count() == 0


def test_a_cancelled_deletion_keeps_the_account(visit, server):
    page = visit("#/account", name="Stayer")
    token = token_of(page)
    button(page, "Delete my account").click()
    go_offline(page)
    page.get_by_role("dialog").get_by_role("textbox").fill("Stayer")
    page.keyboard.press("Enter")
    button(page, "Cancel").click()
    reconnect(page)
    assert call(server, "PlayerService/GetPlayer", token)["player"]["name"] == "Stayer"


def test_a_directors_cancelled_acts_change_nothing(visit, server):
    director = visit(name="Waverer")
    event = Event(server, director, FOUR, overTheBoard=True)
    event.direct(start={})
    expect(box(director, "Ana")).to_be_visible()
    before = event.state()
    go_offline(director)

    box(director, "Ana").fill("88")
    button(director, "Save 1 result").click()
    box(director, "Ana").press("Escape")

    button(director, "More: Table 2").click()
    director.get_by_role("dialog").get_by_role("radio").first.check()
    button(director, "Save this result").click()
    button(director, "Close").click()

    confirm(director, "Finish now")
    button(director, "Cancel").click()

    link(director, "Players").click()
    button(director, "Manage: Dino").click()
    confirm(director, "Withdraw")
    go(director, f"#/t/{event.id}")  # as the browser's Back button does

    reconnect(director)
    assert event.state() == before
    expect(director.get_by_role("alert")).to_have_count(0)


def test_an_invitation_cannot_be_accepted_while_its_refusal_waits(visit, server):
    page = visit(name="Invited")
    inviter = call(server, "PlayerService/SignUp", name="Inviter")["token"]
    call(server, "MatchService/CreateMatch", inviter, playerName="Invited")
    expect(button(page, "Decline")).to_be_visible()
    go_offline(page)
    button(page, "Decline").click()
    expect(button(page, "Accept")).to_be_disabled()


def test_declining_takes_back_an_acceptance_that_waits(visit, server):
    page = visit(name="Doubter")
    inviter = call(server, "PlayerService/SignUp", name="Keen")["token"]
    update = call(server, "MatchService/CreateMatch", inviter, playerName="Doubter")["update"]
    match_id = update["match"]["id"]
    ready = {"promptId": update["prompt"]["id"], "action": {"ready": {}}}
    call(server, "PlayService/Act", inviter, matchId=match_id, **ready)
    go(page, f"#/match/{match_id}")
    expect(page.locator(".panel .primary")).to_be_visible()
    go_offline(page)
    page.locator(".panel .primary").click()
    button(page, "Decline").click()
    reconnect(page)
    match = call(server, "MatchService/GetMatch", inviter, matchId=match_id)["update"]["match"]
    assert match["result"]["ending"] == "ENDING_DECLINED"


def test_leaving_the_screen_cancels_a_match_that_waits_to_start(visit):
    page = visit("#/lobby", name="Wanderer")
    expect(page.locator(".loading")).to_have_count(0)
    go(page, "#/")
    go_offline(page)
    button(page, "Play a bot").click()
    go(page, "#/learn")
    reconnect(page)
    assert page.url.endswith("#/learn")


def test_a_late_answer_leaves_a_player_on_the_screen_that_they_moved_to(visit):
    page = visit("#/tournaments/new", name="Restless")
    page.get_by_label("Name", exact=True).fill("Late cup")
    go_offline(page)
    button(page, "Create the tournament").click()
    expect(button(page, "Create the tournament")).to_be_disabled()
    link(page, "Learn").click()
    with page.expect_response("**/CreateTournament"):
        page.context.set_offline(False)
    reconnect(page)
    assert page.url.endswith("#/learn")
    go(page, "#/")
    expect(page.get_by_text("Late cup")).to_be_visible()


def test_closing_the_sign_in_dialog_signs_nobody_up(visit):
    page = visit()
    button(page, "Sign in").click()
    go_offline(page)
    page.get_by_role("dialog").get_by_role("textbox").first.fill("Nobody")
    page.keyboard.press("Enter")
    button(page, "Close").click()
    reconnect(page)
    assert button(page, "Sign in").count() == 1


def test_a_score_cannot_be_disputed_while_its_confirmation_waits(visit, server):
    page = visit(name="Confirmer")
    event = Event(server, page, overTheBoard=True)
    winner = call(server, "PlayerService/SignUp", name="Winner")["token"]
    for token in (token_of(page), winner):
        call(server, "TournamentService/Register", token, tournament=event.code)
    pairing = event.direct(start={})["state"]["rounds"][0]["pairings"][0]
    report = {"tournament": event.id, "pairingId": pairing["id"], "game": 1, "scores": [121, 70]}
    call(server, "TournamentService/ReportScore", winner, **report)
    buttons = page.locator(".reports ~ button")
    agree, disagree = buttons.first, buttons.last
    expect(agree).to_be_visible()
    go_offline(page)
    agree.click()
    expect(disagree).to_be_disabled()
