"""The page in WebKit, which every browser on an iPhone uses, and in Firefox."""

import sys

import pytest
import trustme
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.processes import WebServerProcess
from tests.web import phones
from tests.web.kit import HOST, SET_HIDDEN, call
from tests.web.network import Network
from tests.web.table import ASKED, STICKING_OUT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(900),
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # inside Selenium itself
    pytest.mark.skipif(
        sys.platform != "linux", reason="These are Debian's builds of the browsers."
    ),
]

OFFLINE = "The connection is lost"
HAND = ".near .hand button"
TWO_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
CALL = """
  const [method, token, request] = arguments;
  const headers = { "content-type": "application/json", authorization: token && `Bearer ${token}` };
  const post = { method: "POST", headers, body: JSON.stringify(request) };
  return fetch(`pegboard.v1.${method}`, post).then((answer) => answer.json());
"""


@pytest.fixture(scope="module")
def network(server):
    with Network(server) as running:
        yield running


@pytest.fixture(scope="module", params=["webkit", "firefox"])
def driver(request, network, tmp_path_factory):
    with getattr(phones, request.param)(network, tmp_path_factory.mktemp("browser")) as running:
        yield running


@pytest.fixture
def phone(driver, server):
    with phones.Phone(driver, server) as fresh:
        yield fresh


def sign_up(server, phone, name):
    """Both browsers use one server, so each name ends in the browser's."""
    return call(server, "PlayerService/SignUp", name=f"{name} {phone.driver.name}")


def open_as(server, phone, name, address=""):
    answer = sign_up(server, phone, name)
    phone.store(token=answer["token"], identities=[answer["player"] | {"token": answer["token"]}])
    phone.open(address)


def create_event(server, token):
    settings = {"name": "Friday", "overTheBoard": True, "rounds": 2}
    state = call(server, "TournamentService/CreateTournament", token, settings=settings)["state"]

    def direct(**act):
        call(server, "TournamentService/Direct", token, tournament=state["tournament"]["id"], **act)

    return state, direct


def copy_of_sign_in(phone):
    return phone.run("return fetch('sign-in/copy').then((answer) => answer.text())")


def hand(phone):
    script = "return [...document.querySelectorAll(arguments[0])].map((card) => card.innerHTML)"
    return phone.run(script, f"{HAND} .card")


def answer(phone, question):
    """Makes one click towards the move, and tells whether the move is now made."""
    if question == "discard" and len(phone.all(f"{HAND}[aria-pressed=true]")) < 2:
        click_first(phone, f"{HAND}[aria-pressed=false]")
        return False
    first = f"{HAND}[aria-disabled=false]" if question == "play" else ".actions .primary"
    return click_first(phone, first)


def click_first(phone, selector):
    return phone.click(phone.driver.find_element(By.CSS_SELECTOR, selector))


def play_until(phone, wanted):
    def move():
        question = phone.run(f"return ({ASKED})()")
        if question not in ("", wanted):
            answer(phone, question)
        return question

    while phone.until(move) != wanted:
        pass


def test_a_game_goes_on_through_a_reload_and_a_restart_of_the_server(phone, server):
    open_as(server, phone, "Ana")
    assert phone.run("return [isSecureContext, innerWidth]") == [False, phones.IPHONE["width"]]
    request = {"houseBot": "greedy", "options": {"target": 61}}
    update = call(server, "MatchService/CreateMatch", phone.token(), **request)["update"]
    phone.go(f"#/match/{update['match']['id']}")
    phone.tap("I’m ready")
    play_until(phone, "play")
    assert phone.run(f"return ({STICKING_OUT})()") == []

    held = hand(phone)
    phone.reload()
    phone.until(lambda: hand(phone) == held)

    play_until(phone, "discard")
    server.kill()
    try:
        phone.see(OFFLINE)
        phone.until(lambda: answer(phone, "discard"))
        phone.see("Your move waits for the connection")
    finally:
        server.start()
    phone.until(lambda: len(hand(phone)) == 4 and OFFLINE not in phone.text())

    play_until(phone, "nothing more")
    phone.see("Deals checked")


def test_a_newcomer_joins_an_event_and_reports_a_score(phone, server):
    state, direct = create_event(server, sign_up(server, phone, "Vesna")["token"])
    direct(addEntrant={"name": "Boris"})
    phone.open()
    phone.type("Have a code?", state["entryCode"].lower())
    phone.tap("Go")
    phone.type("Your name", name := f"Ivo Babić {phone.driver.name}")
    assert {box.get_dom_attribute("autocorrect") for box in phone.all("input")} == {"off"}
    phone.tap("Join")
    phone.see("You are in")

    direct(start={})
    phone.tap("I won")
    phone.type("Your opponent’s score", "100")
    phone.reload()
    phone.tap("Send the score")
    phone.see(f"{name} wins 121–100")


@pytest.mark.parametrize("driver", ["webkit"], indirect=True)
def test_over_plain_http_no_cookie_offers_a_sign_in_to_the_hosts_other_ports(phone, server):
    open_as(server, phone, "Željka")
    phone.see("Željka")
    put = {"method": "PUT", "headers": {"sign-in": "secret"}}
    assert phone.run("return fetch('sign-in/copy', arguments[0]).then(({ ok }) => ok)", put)
    assert not copy_of_sign_in(phone)


def test_over_https_a_player_is_still_signed_in_after_safari_has_erased_its_storage(tmp_path):
    pem = tmp_path / "club.pem"
    trustme.CA().issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(pem)
    with (
        WebServerProcess(tmp_path, None, "--tls-cert", pem, "--tls-key", pem) as server,
        Network(server) as network,
        phones.webkit(network, tmp_path) as driver,
        phones.Phone(driver, server) as phone,
    ):
        phone.open()
        answer = phone.run(CALL, "PlayerService/SignUp", "", {"name": "Željka O'Neil"})
        token = answer["token"]
        phone.store(token=token, identities=[answer["player"] | {"token": token}])
        phone.reload()
        phone.until(lambda: copy_of_sign_in(phone))
        assert phone.run("return document.cookie") == ""
        phone.run("localStorage.clear()")
        phone.reload()
        phone.see("Željka")
        assert phone.token() == token

        phone.run(CALL, "AccountService/DeleteAccount", token, {"name": "Željka O'Neil"})
        phone.reload()
        phone.until(lambda: not copy_of_sign_in(phone))


def test_a_phone_that_slept_catches_up(phone, server, network):
    state, direct = create_event(server, sign_up(server, phone, "Dora")["token"])
    phone.open()
    # Timers stop during sleep, so the one that would miss the server's heartbeats is no help.
    phone.run("const set = setTimeout; window.setTimeout = (f, ms) => ms > 9000 ? 0 : set(f, ms)")
    phone.go(f"#/t/{state['entryCode']}")
    phone.see("Friday")
    phone.run(f"({SET_HIDDEN})(true)")
    with network.silenced():
        direct(addEntrant={"name": "Latecomer"})
        phone.run("window.Date.now = () => new Date().getTime() + 60_000")
        phone.run(f"({SET_HIDDEN})(false)")
        phone.see("Latecomer")


def test_the_back_button_finds_the_game_and_the_player_as_they_are_now(phone, server):
    phone.open("#/learn")
    phone.see("Sign in")
    phone.run("window.wasKept = true")
    phone.driver.get(f"{phone.url}licenses.txt")
    phone.open()
    phone.tap("Play a bot")
    phone.until(lambda: len(hand(phone)) == 6)
    phone.run("history.go(-3)")
    phone.until(lambda: phone.run("return location.hash") == "#/learn")
    # WebKit loads the page again while it is being driven.
    assert phone.run("return window.wasKept") or phone.driver.name != "firefox"
    phone.go("#/")
    phone.tap("Go to the table")
    play_until(phone, "play")


def test_a_director_types_over_a_score(phone, server):
    open_as(server, phone, "Ema")
    state, direct = create_event(server, phone.token())
    for name in ("Ana", "Boris", "Cvita", "Dino"):
        direct(addEntrant={"name": name})
    direct(start={})
    phone.go(f"#/t/{state['tournament']['id']}")
    box = phone.until(lambda: phone.all(".sheet input"))[0]
    box.send_keys("95")
    phone.tap("Save 1 result")
    phone.see("1 of 2 finished")
    phone.until(lambda: phone.click(box))
    ActionChains(phone.driver).send_keys("88").perform()
    phone.until(lambda: box.get_property("value") == "88")


def test_a_link_is_copied_without_the_clipboard_api(phone, server):
    open_as(server, phone, "Filip")
    phone.tap("Play a friend")
    phone.tap("Copy the link")
    phone.see("Copied")
    link = phone.all(".share .link")[0].text
    phone.go("#/")
    phone.type("Have a code?", Keys.CONTROL + "v")
    assert phone.all(".code-box input")[0].get_property("value").strip() == link


def test_a_screen_opens_at_its_top_and_shows_its_tab(phone, server):
    open_as(server, phone, "Goran")
    state, _ = create_event(server, phone.token())
    phone.tap("Go to the lobby")
    phone.see("Open invitations")
    phone.driver.execute_async_script(TWO_FRAMES)
    assert phone.run("return scrollY") == 0

    phone.go(f"#/t/{state['tournament']['id']}/settings")
    tab = phone.until(lambda: phone.all(".tabs [aria-current]"))[0]
    edges = phone.run("return arguments[0].getBoundingClientRect().toJSON()", tab)
    assert 0 <= edges["left"] < edges["right"] <= phones.IPHONE["width"]
    assert phone.run("return document.documentElement.scrollWidth <= innerWidth")
