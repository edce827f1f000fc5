"""Talk, presence and news, between two browsers."""

import pytest
from playwright.sync_api import expect

from tests.web.kit import PHONE, assert_accessible, button, call, go, token_of
from tests.web.tournament_kit import Event, confirm

pytestmark = pytest.mark.slow


def challenge(page, name):
    go(page, f"#/new/player/{name}")
    page.locator("form button[type=submit]").click()


def test_talk_an_opponent_who_goes_and_a_block(visit, server):
    ana, ivo = visit(name="Ana", size=PHONE), visit(name="Ivo", locale="hr-HR")
    go(ana, "#/lobby")
    ana.get_by_label("Search for a player").fill("iv")
    expect(ana.get_by_role("listitem").filter(has_text="Ivo")).to_contain_text("online")
    assert_accessible(ana)
    challenge(ana, "Ivo")
    ivo.locator(".match-alert .primary").click()
    button(ana, "Table talk").click()
    button(ana, "Good luck!").click()
    expect(ivo.locator(".bar")).to_contain_text("Sretno!")
    ana.get_by_label("Your message").fill("<b>Bok</b>")
    ana.keyboard.press("Enter")
    expect(ivo.locator(".bar")).to_contain_text("<b>Bok</b>")
    assert_accessible(ana)
    confirm(ana, "Block")
    expect(button(ana, "Unblock")).to_be_visible()
    ana.keyboard.press("Escape")

    # An alert leaves the scores and the menu in view.
    call(server, "MatchService/CreateMatch", token_of(visit(name="Eva")), playerName="Ana")
    alert, bar = (ana.locator(each).bounding_box() for each in (".match-alert", ".bar"))
    assert alert["y"] + alert["height"] <= bar["y"]
    assert_accessible(ana)
    button(ana, "Decline").click()

    ivo.context.close()
    for card in (0, 1):
        ana.locator(".near .hand button").nth(card).click()
    ana.locator(".actions .primary").click()
    expect(ana.get_by_text("Ivo is offline. The match ends after 30 days")).to_be_visible()


def test_news_finds_a_player_on_any_screen(visit, server):
    mia, director = visit(name="Mia"), visit(name="Luka")
    challenge(mia, "Luka")
    expect(mia.get_by_role("heading", level=1)).to_contain_text("Luka")
    go(mia, "#/learn")
    button(director, "Decline").click()
    expect(mia.get_by_text("Luka declined the invitation.")).to_be_visible()
    mia.reload()
    mia.locator(".match-alert button").click()
    expect(mia.locator(".match-alert")).to_have_count(0)

    call(server, "AccountService/RenameAccount", token_of(mia), name="Mila")
    expect(button(mia, "Mila")).to_be_visible()

    event = Event(server, director, ["Bo"], overTheBoard=True)
    event.direct(addEntrant={"playerName": "Mila"})
    event.direct(start={})
    button(director, "Announce").click()
    director.get_by_label("What to say").fill("Tea at eight")
    director.keyboard.press("Enter")
    expect(mia.locator(".match-alert")).to_contain_text("Tea at eight")
    expect(visit(f"#/t/{event.id}/projector").locator(".announcement")).to_have_text("Tea at eight")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1S 2S 3S 4S 5S", "12 points"),
        ("H5C5D5SJS5", "29 points"),
        ("5H 5H 5D JS 5S", "twice"),
        ("11H 12H 13H 5S 5D", "not a card"),
    ],
)
def test_the_calculator_reads_cards_as_the_server_does(visit, typed, shown):
    page = visit("#/hand")
    page.get_by_placeholder("5H 5C 5D JS 5S").press_sequentially(typed)
    expect(page.locator("main")).to_contain_text(shown)
