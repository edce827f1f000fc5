import re

import pytest
from playwright.sync_api import expect

from tests.cli.kit import User
from tests.web.kit import MARKUP, PHONE, assert_accessible, button, call, go, token_of
from tests.web.table import answer, create_match, held, play_until, resign, scores, start_bot_game

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

CHECKED = "Deals checked: every card came from the shuffle"


def game_results(server, page):
    match_id = page.url.rpartition("/")[2]
    return call(server, "MatchService/GetMatch", matchId=match_id)["update"]["match"]["results"]


def test_a_newcomer_plays_a_bot_in_one_click(visit):
    page = visit(size=PHONE, pace=1, reduced_motion="no-preference")
    button(page, "Play a bot").click()
    held(page).nth(0).click()
    expect(button(page, "Lay away")).to_be_disabled()
    held(page).nth(5).click()
    button(page, "Lay away").click()
    expect(held(page)).to_have_count(4)
    expect(page.locator(".deck [role=img]")).to_be_visible()


def test_two_browsers_finish_a_game_though_one_reloads_and_then_play_again(visit, server):
    ana = visit("#/new", name="Ana")
    ana.get_by_label("61", exact=True).check()
    button(ana, "Get the link").click()
    link = ana.locator(".share .link").inner_text()
    assert link.startswith("http://club.test:")

    guest = visit(link[link.index("#") :], size=PHONE)
    guest.get_by_label("Your name").fill(MARKUP)
    button(guest, "Sit down").click()
    expect(ana.locator(".player-info .name").last).to_have_text(MARKUP)

    play_until("next", guest, ana)
    count = guest.locator(".tally").inner_text()
    guest.reload()
    expect(guest.locator(".tally")).to_have_text(count, use_inner_text=True)

    play_until("nothing more", guest, ana)
    play_until("nothing more", ana)
    [result] = game_results(server, ana)
    assert scores(ana) == scores(guest)[::-1] == result["scores"]
    assert max(result["scores"]) == 61
    expect((guest if result.get("winner") else ana).get_by_text("You win!")).to_be_visible()
    for page in (ana, guest):
        expect(page.get_by_text(CHECKED)).to_be_visible()

    button(ana, "Rematch").click()
    expect(guest.get_by_text("Ana offers a rematch.")).to_be_visible()
    button(guest, "Rematch").click()
    tally = "0–1" if result.get("winner") else "1–0"
    expect(ana.get_by_role("heading", level=1)).to_contain_text(f"Games {tally}")


def test_a_browser_plays_the_command_line_with_muggins(visit, server, tmp_path):
    page = visit(name="Boris", size=PHONE)
    options = {"target": 61, "counting": "COUNTING_MUGGINS"}
    code = create_match(server, page, withCode={}, options=options)["joinCode"]
    terminal = User(tmp_path, server.address, "Cvita").start("join", code)
    try:
        # Each prompt ignores the lines meant for other prompts. Cvita underclaims.
        terminal.type("y\n" + "1 2\n1\n2\n3\n4\n0\n" * 400)
        button(page, "I’m ready").click()
        play_until("muggins", page, meanwhile=terminal.glance)
        page.get_by_role("radio", name="1", exact=True).check()
        button(page, "Muggins for 1!").click()
        terminal.expect("Boris +calls muggins for 1")
        expect(page.locator(".call")).to_contain_text(re.compile("for muggins|call of too many"))
        play_until("nothing more", page, meanwhile=terminal.glance)
        high, low = sorted(scores(page), reverse=True)
        terminal.expect(f"wins, {high}-{low}")
        expect(page.get_by_text(CHECKED)).to_be_visible()
    finally:
        terminal.close()


def test_a_seeded_match_warns_even_its_maker_who_may_ask_for_a_hint(visit):
    page = visit("#/new/bot", name="Dora")
    page.get_by_text("The deal", exact=True).click()
    page.get_by_label("Seed").fill("practice")
    button(page, "Play").click()
    expect(page.get_by_text("whoever made it can know every card")).to_be_visible()
    button(page, "I’m ready").click()
    button(page, "Hint").click()
    expect(held(page).and_(page.locator("[aria-pressed=true]"))).to_have_count(2)


def test_a_deal_that_breaks_the_servers_commitment_is_reported(visit, server):
    page = visit(name="Ema")
    match_id = start_bot_game(server, page)
    key = f"pegboard.pledges.{match_id}"
    page.evaluate("key => localStorage[key] = JSON.stringify([['its commitment', '00']])", key)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("the server changed its commitment")
    button(page, "Understood").click()
    resign(page)
    expect(page.locator(".outcome")).to_contain_text("fail their check")
    expect(page.get_by_text(CHECKED)).to_have_count(0)


def test_the_show_waits_for_the_reader_and_lights_each_score(visit, server):
    page = visit(name="Filip", pace=1)
    start_bot_game(server, page, seed="a", options={"firstDealer": 0})
    play_until("next", page)
    expect(button(page, "Next hand")).to_be_focused()
    expect(page.locator(".call")).to_contain_text("for the hand")
    page.locator(".phrases button").first.click()
    expect(page.locator(".phrases button").first).to_have_text("fifteen two")
    names = page.locator(".laid-out .lit").evaluate_all("all => all.map(card => card.ariaLabel)")
    ranks = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
    assert sum(min(ranks.index(name.split()[0]) + 1, 10) for name in names) == 15


def test_the_show_does_not_wait_while_the_readers_clock_runs(visit, server):
    page = visit(name="Goran")
    clock = {"perMoveSeconds": 10, "reserveSeconds": 3600}
    start_bot_game(server, page, options={"clock": clock})
    answer(page, "discard")
    for _ in range(4):
        play_until("play", page)
        answer(page, "play")
    expect(held(page)).to_have_count(6)
    expect(page.get_by_role("timer").first).to_be_visible()


def test_an_invitation_is_shown_on_any_screen_and_others_may_watch(visit, server):
    hana, ivo = visit("#/learn", name="Hana"), visit("#/new/player/Hana", name="Ivo")
    button(ivo, "Invite").click()
    expect(hana.get_by_role("alert")).to_contain_text("Ivo invites you")
    assert_accessible(hana)
    button(hana, "Accept").click()
    expect(held(ivo)).to_have_count(6)

    onlooker = visit("#/lobby")
    onlooker.get_by_role("listitem").filter(has_text="Hana").get_by_text("Watch").click()
    expect(onlooker.locator(".hand .back")).to_have_count(12)
    resign(hana)
    expect(onlooker.locator(".outcome")).to_contain_text("Hana resigns. Ivo wins")


def test_quick_pairing_seats_two_who_ask(visit):
    jana, karlo = visit("#/lobby", name="Jana"), visit("#/lobby", name="Karlo")
    button(jana, "Pair me now").click()
    expect(karlo.get_by_role("listitem").filter(has_text="Jana against")).to_contain_text(
        "Sit down"
    )
    button(karlo, "Pair me now").click()
    expect(held(jana)).to_have_count(6)
    expect(held(karlo)).to_have_count(6)


def test_a_tournament_game_alerts_its_player_pauses_and_links_back(visit, server):
    page = visit("#/hand", name="Lana")
    director = call(server, "PlayerService/SignUp", name="Director")["token"]
    settings = {"name": "Friday", "format": "FORMAT_ROUND_ROBIN", "perMoveSeconds": 600}
    state = call(server, "TournamentService/CreateTournament", director, settings=settings)["state"]
    tournament = state["tournament"]["id"]

    def direct(**act):
        call(server, "TournamentService/Direct", director, tournament=tournament, **act)

    call(server, "TournamentService/Register", token_of(page), tournament=state["entryCode"])
    direct(addEntrant={"playerName": "greedy"})
    direct(start={})
    expect(page.get_by_role("alert")).to_contain_text("Round 1, table 1")
    button(page, "Go to the table").click()
    expect(held(page)).to_have_count(6)
    expect(page.get_by_role("timer")).to_have_count(0)

    direct(pause={"paused": True})
    expect(page.get_by_text("Clocks stopped")).to_be_visible()
    address = page.url
    direct(finish={})
    expect(page.get_by_text("This game has been called off.")).to_be_visible()
    expect(button(page, "Rematch")).to_have_count(0)
    page.get_by_role("link", name="Back to the tournament").click()
    page.wait_for_url(f"**/#/t/{tournament}")
    go(page, address[address.index("#") :])
    expect(page.get_by_text("No winner")).to_be_visible()
