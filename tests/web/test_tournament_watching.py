"""What onlookers and the room see."""

import base64
import re

import pytest
from playwright.sync_api import expect

from tests.web.kit import MARKUP, PHONE, assert_accessible, button, call, go
from tests.web.tournament_kit import Event, link, standings

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

PROJECTOR = {"width": 1920, "height": 1080}
FIRST_NAMES = ["Ana", "Boris", "Cvita", "Dino", "Ema", "Franjo", "Goran", "Magdalena"]
SURNAMES = ["Horvat", "Babić", "Kovačević", "Novak", "Šimić"]
FIELD = [f"{first} {last}" for first in FIRST_NAMES for last in SURNAMES] + [MARKUP]


def assert_it_fits(projector):
    assert_accessible(projector)
    spills = (
        "boards => boards.filter(b => b.scrollHeight > b.clientHeight + 1).map(b => b.innerText)"
    )
    assert projector.locator(".page > *").evaluate_all(spills) == []
    cut = "names => names.filter(n => n.scrollWidth > n.clientWidth).map(n => n.innerText)"
    assert set(projector.locator(".entry, .entrant-names li").evaluate_all(cut)) <= {MARKUP}


def test_the_projector_follows_a_long_field_to_its_winner_untouched(visit, server):
    director = visit(name="Host")
    settings = {"rounds": 2, "playoff": True, "overTheBoard": True, "entry": "ENTRY_OPEN"}
    event = Event(server, director, name="Spring open", **settings)
    roster = base64.b64encode("\n".join(["Name", *FIELD[:-1]]).encode()).decode()
    event.call("ImportRoster", data=roster)
    event.direct(addEntrant={"name": MARKUP})
    projector = visit(size=PROJECTOR)
    projector.clock.install()
    go(projector, f"#/t/{event.id}/projector")
    expect(projector.locator(".entry-code")).to_have_text(event.code)
    assert_it_fits(projector)

    event.direct(start={})
    event.play_round()
    expect(projector.locator("footer")).to_contain_text("Page 1 of 3")
    assert_it_fits(projector)
    pages = {}
    while len(pages) < 3:
        *names, page = projector.locator(".entry bdi, footer > :first-child").all_inner_texts()
        pages[page] = names
        projector.clock.run_for(5000)
    seen = sorted(name for names in pages.values() for name in names if name)
    assert seen == sorted(2 * FIELD)  # once paired, and once in the standings

    link(director, "Print the pairings").click()
    expect(director.locator(".seat-finder p")).to_have_count(len(FIELD))
    assert_accessible(director)

    event.play_round()  # the top quarter of 41 is 11, so five of the 16 have a bye
    event.play_round()  # first, those who tie for the last place play for it
    event.play_round()
    expect(projector.locator("header")).to_contain_text("Quarter-finals")
    while not projector.locator(".bracket").count():
        projector.clock.run_for(5000)
    expect(projector.locator(".meeting")).to_have_count(15)
    expect(projector.locator(".meeting", has_text="Bye")).to_have_count(5)
    assert_it_fits(projector)

    for _ in range(3):
        event.play_round()
    expect(projector.locator(".winners .headline")).to_have_text(
        event.state()["standings"][0]["name"]
    )
    assert_it_fits(projector)


def test_an_onlooker_finds_a_tournament_and_looks_around(visit, server):
    settings = {"name": MARKUP, "rounds": 2, "playoff": True, "playoffSize": 4}
    event = Event(server, visit(name="Owner"), FIELD[::6], overTheBoard=True, **settings)
    event.direct(start={})
    for _ in range(4):  # the third is for those who sat out
        event.play_round()

    phone = visit("#/tournaments", size=PHONE)
    assert_accessible(phone)
    link(phone, MARKUP).click()
    expect(phone.get_by_role("heading", name="Are you playing?")).to_be_visible()
    expect(link(phone, "Settings")).to_have_count(0)
    link(phone, "Pairings").click()
    phone.get_by_label("Show", exact=True).select_option(label="Round 1")
    expect(phone.locator(".tables > li").first).to_contain_text(re.compile("Table 1.*121.*120"))
    expect(phone.locator(".left-over")).to_contain_text("Sits out")
    assert_accessible(phone)
    link(phone, "Standings").click()
    leader = event.state()["standings"][0]["name"]
    link(phone, leader).last.click()
    expect(phone.get_by_role("row", name="Semi-finals")).to_contain_text("2–0")
    assert_accessible(phone)
    link(phone, "Bracket").click()
    assert_accessible(phone)
    phone.locator(".meeting").first.click()
    expect(phone.get_by_role("row", name=f"{leader} wins 121–120")).to_have_count(2)
    assert_accessible(phone)


def test_a_code_that_is_wrong_or_a_name_that_is_taken_says_what_to_do(visit, server):
    event = Event(server, visit(name="Taken"))
    phone = visit("#/t/AAAA-AAAA", size=PHONE)
    expect(phone.get_by_role("alert")).to_contain_text("There is no such tournament")
    go(phone, f"#/t/{event.id}")
    phone.get_by_label("Have a code?").fill(event.code.lower())
    phone.keyboard.press("Enter")
    phone.get_by_label("Your name").fill("Taken")
    button(phone, "Join").click()
    expect(phone.get_by_role("alert")).to_contain_text("That name is taken")


def test_a_bot_event_shows_intervals_and_every_game(visit, server):
    director = visit(name="Teacher")
    settings = {"forBots": True, "format": "FORMAT_ROUND_ROBIN", "gamesPerPairing": 16}
    event = Event(server, director, name="Class league", target=61, **settings)
    button(director, "Add a player").click()
    director.get_by_role("radio", name="House bot").check()
    for bot in call(server, "PlayerService/ListHouseBots")["players"][:2]:
        director.get_by_role("combobox").select_option(label=bot["name"])
        button(director, "Add").click()
        expect(director.get_by_role("dialog")).to_contain_text(f"{bot['name']} is in.")
    button(director, "Done").click()
    event.direct(start={})
    link(director, "Games").click()
    expect(link(director, "Replay")).to_have_count(16)

    link(director, "Standings").click()
    expect(director.locator(".lead")).to_contain_text("Finished")
    best = event.state()["standings"][0]
    low, high = (round(100 * best[end]) for end in ("winRateLow", "winRateHigh"))
    last_cell = standings(director).first.locator("> :last-child")
    expect(last_cell).to_have_text(re.compile(rf"\({low}–{high}\)\s*$"))
    assert_accessible(director)
    go(director, f"#/t/{event.id}/projector")
    expect(director.locator(".projector .interval")).to_have_count(2)
    assert_it_fits(director)
