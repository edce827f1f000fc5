import pytest
from playwright.sync_api import expect

from tests.processes import WebServerProcess
from tests.web.kit import PHONE, SET_HIDDEN, Browsers, button, page_url
from tests.web.table import answer, held, play_until, resign, start_bot_game
from tests.web.tournament_kit import Event

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

OFFLINE = "The connection is lost"
# The page gets the first answer to GetServer only when the test calls what `answered` gives.
HOLD_THE_FIRST_ANSWER = """{
  const { promise, resolve } = Promise.withResolvers();
  window.answered = promise;
  window.wentOffline = new Promise((note) => addEventListener("offline", () => note()));
  const { fetch } = window;
  window.fetch = async (url, options) => {
    const answer = await fetch(url, options);
    if (!url.endsWith("/GetServer")) return answer;
    window.fetch = fetch;
    await answer.clone().text();
    await new Promise(resolve);
    return answer;
  };
}"""


def test_a_move_made_while_the_server_is_down_is_played_when_it_is_back(visit, server):
    page = visit(name="Ana")
    start_bot_game(server, page)
    server.kill()
    expect(page.get_by_text(OFFLINE)).to_be_visible()
    answer(page, "discard")
    server.start()
    expect(held(page)).to_have_count(4)
    expect(page.get_by_text(OFFLINE)).to_have_count(0)
    resign(page)
    expect(page.get_by_text("Deals checked")).to_be_visible()


def test_a_phone_that_slept_catches_up(visit, server):
    page = visit(name="Boris", size=PHONE)
    start_bot_game(server, page)
    page.context.set_offline(True)
    expect(page.get_by_text(OFFLINE)).to_be_visible()
    answer(page, "discard")
    expect(page.get_by_text("Your move waits for the connection")).to_be_visible()
    button(page, "Menu").click()  # the warning is not in its way
    browser = page.context.new_cdp_session(page)
    browser.send("Page.setWebLifecycleState", {"state": "frozen"})
    page.context.set_offline(False)
    browser.send("Page.setWebLifecycleState", {"state": "active"})
    button(page, "Close").click()
    expect(held(page)).to_have_count(4)


def test_a_move_is_said_to_wait_though_the_opponent_has_moved_since(visit):
    page, other = visit("#/new/player/Quick", name="Cut off"), visit(name="Quick")
    button(page, "Invite").click()
    button(other, "Accept").click()
    for each in (page, other):
        expect(held(each)).to_have_count(6)
    page.route("**/Act", lambda call: call.abort())
    answer(page, "discard")
    answer(other, "discard")
    expect(page.get_by_role("log")).to_contain_text("Quick lays away")
    page.context.set_offline(True)
    expect(page.get_by_text("Your move waits for the connection")).to_be_visible()


def test_a_late_answer_to_joining_does_not_drop_a_typed_score(visit, server):
    event = Event(server, visit(name="Host"), ["Bo"], overTheBoard=True)
    page, calls = visit(f"#/t/{event.code}", name="Joiner"), []
    page.route("**/Register", lambda call: calls.append(call))
    button(page, "Join as Joiner").click()
    while not calls:
        page.wait_for_timeout(30)
    joined = calls[0].fetch(url=f"{server.url}/pegboard.v1.TournamentService/Register")
    event.direct(start={})
    page.get_by_label("I won").check()
    page.get_by_label("Your opponent’s score").fill("100")
    with page.expect_response("**/WatchTournament"):
        calls[0].fulfill(response=joined)
    expect(page.get_by_label("Your opponent’s score")).to_have_value("100")


def test_going_offline_is_noticed_though_the_server_has_only_just_answered(visit):
    page = visit("#/learn")
    page.add_init_script(HOLD_THE_FIRST_ANSWER)
    page.reload()
    release = page.evaluate_handle("window.answered")
    page.context.set_offline(True)
    page.evaluate("window.wentOffline")
    release.evaluate("release => release()")
    expect(page.get_by_text(OFFLINE)).to_be_visible()


def test_a_card_tapped_before_the_server_has_read_the_typed_ones_joins_them(visit):
    page = visit("#/hand")
    typed = page.get_by_label("Or type them")
    expect(typed).to_be_visible()
    page.context.set_offline(True)
    typed.fill("5h 5♣ 5d Js")
    button(page, "five of spades").click()
    page.context.set_offline(False)
    expect(page.get_by_text("29 points")).to_be_visible()


def test_eight_tabs_share_six_connections(visit, server):
    first = visit(name="Cvita")
    match_id = start_bot_game(server, first)
    tabs = [first]
    for _ in range(7):
        tabs.append(first.context.new_page())
        tabs[-1].goto(f"{page_url(server)}#/match/{match_id}")
        expect(held(tabs[-1])).to_have_count(6)
    expect(first.get_by_text("This tab is resting")).to_be_visible()

    answer(tabs[-1], "discard")
    expect(held(tabs[-2])).to_have_count(4)
    button(first, "Wake it").dispatch_event("pointerdown")
    expect(held(first)).to_have_count(4)
    play_until("next", first)


def test_an_iphones_hidden_tab_closes_its_stream_before_it_is_suspended(visit, server):
    page = visit(name="Cvijeta", size=PHONE, has_touch=True)
    page.add_init_script("delete Document.prototype.onfreeze")
    page.reload()
    start_bot_game(server, page)
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/Watch")):
        page.evaluate(SET_HIDDEN, True)
    page.evaluate(SET_HIDDEN, False)
    answer(page, "discard")
    expect(held(page)).to_have_count(4)


def test_links_carry_the_public_address(browser, tmp_path):
    with (
        WebServerProcess(tmp_path, None, "--public-url", "https://club.example") as server,
        Browsers(browser, server) as browsers,
    ):
        page = browsers.visit(name="Dora")
        button(page, "Play a friend").click()
        expect(page.get_by_text("https://club.example/#/join/")).to_be_visible()


def test_a_player_whom_the_server_has_forgotten_is_told_and_can_play(visit):
    page = visit(name="Ema")
    page.evaluate(
        """() => {
          localStorage["pegboard.token"] = '"lost"';
          localStorage["pegboard.identities"] = '[{"id": "1", "name": "Ema", "token": "lost"}]';
        }"""
    )
    page.reload()
    expect(page.get_by_text("The server no longer knows you")).to_be_visible()
    button(page, "Understood").click()
    button(page, "Play a bot").click()
    expect(held(page)).to_have_count(6)


def test_the_first_load_is_under_200_kb(visit):
    page = visit(locale="hr-HR")  # which needs both of the font's files
    expect(page.get_by_label("majstor")).to_be_attached()
    sizes = page.evaluate(
        """async () => {
          await document.fonts.ready;
          return performance.getEntries().map((entry) => entry.transferSize ?? 0);
        }"""
    )
    print(f"The first load is {sum(sizes)} bytes.")
    assert 50_000 < sum(sizes) < 200_000
