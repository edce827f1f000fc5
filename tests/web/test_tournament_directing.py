"""The director's tools that an ordinary evening does not need."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.kit import PHONE, assert_accessible, button, call, go
from tests.web.tournament_kit import Event, box, confirm, fix_pair, link, upload

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

FOUR = ["Ana", "Boris", "Cvita", "Dino"]
FORM = """form => [...form.querySelectorAll('.columns :is(input, select)')]
    .map(field => /radio|checkbox/.test(field.type) ? field.checked : field.value)"""


def test_the_form_shows_each_preset_as_the_server_has_it(visit):
    director = visit(name="Presetter")
    for preset in ("Club night", "Open", "Bot league"):
        go(director, "#/tournaments/new")
        director.locator(".presets label", has_text=preset).click()
        promised = director.locator("main form").evaluate(FORM)
        button(director, "Create the tournament").click()
        link(director, "Settings").click()
        expect(button(director, "Save the settings")).to_be_visible()
        assert director.locator("main form").first.evaluate(FORM) == promised
        assert preset in promised


def test_a_settings_file_is_taken_once_it_is_mended(visit):
    director = visit("#/tournaments/new", name="Filer")
    upload(director, "Create from a settings file (TOML)…", "cup.toml", b"")
    expect(director.get_by_text("That file is empty")).to_be_visible()
    upload(director, "Create from a settings file (TOML)…", "cup.toml", b"ronds = 3")
    expect(director.get_by_role("alert")).to_contain_text("Did you mean rounds?")
    upload(
        director, "Create from a settings file (TOML)…", "cup.toml", b'format = "swiss"\nrounds = 3'
    )
    expect(director.locator(".lead")).to_contain_text("Swiss, 3 rounds")


def test_people_come_late_leave_early_and_lose_their_slips(visit, server):
    director = visit(name="Doorkeeper")
    event = Event(server, director, FOUR, overTheBoard=True, directorStartsRounds=True)
    confirm(director, "Start the tournament")
    button(director, "Add a latecomer").click()
    director.get_by_label("Name", exact=True).fill("Ema")
    director.keyboard.press("Enter")
    expect(director.get_by_role("dialog")).to_contain_text("To bring them into it, pair it again.")
    assert_accessible(director)
    old_code = director.locator(".share .code").inner_text()
    button(director, "Done").click()
    expect(director.locator(".step")).to_contain_text("This round is without 1 latecomer.")

    link(director, "Players").click()
    assert_accessible(director)
    button(director, "Manage: Ema").click()
    expect(director.locator(".share .code")).to_have_text(old_code)
    confirm(director, "Give a new code")
    expect(director.locator(".share .code")).not_to_have_text(old_code)
    assert_accessible(director)
    ema = visit("#" + director.locator(".share .link").inner_text().partition("#")[2], size=PHONE)
    expect(ema.locator(".next-game")).to_contain_text("You are not in this round")
    old_code = director.locator(".share .code").inner_text()
    confirm(director, "Give a new code")
    expect(ema.get_by_role("dialog")).to_contain_text("Your code has been replaced")
    expect(director.locator(".share .code")).not_to_have_text(old_code)
    ema.get_by_label("Your sign-in code").fill(director.locator(".share .code").inner_text())
    ema.keyboard.press("Enter")
    director.keyboard.press("Escape")

    button(director, "Manage: Dino").click()
    confirm(director, "Withdraw")
    expect(director.locator(".toast")).to_contain_text("by forfeit")
    button(director, "Manage: Dino").click()
    button(director, "Bring them back").click()
    expect(director.locator(".toast")).to_contain_text("Dino is in.")

    link(director, "Director’s desk").click()
    fix_pair(director, "Cvita", "Ema", drops_a_pair=True)
    expect(ema.locator(".next-game")).to_contain_text(
        re.compile("Cvita.*when the director says so")
    )
    button(director, "Start the round").click()
    expect(ema.get_by_role("heading", name="Report the score")).to_be_visible()
    button(ema, "Withdraw from the tournament").click()
    button(ema, "Withdraw").click()
    expect(box(director, "Ema")).to_have_value("F")
    button(ema, "Come back in").click()
    expect(ema.locator(".next-game")).to_contain_text("Cvita wins (forfeit)")
    assert event.state()["tournament"]["entrantCount"] == 5


def test_rulings_at_a_table(visit, server):
    director = visit(name="Judge")
    event = Event(server, director, FOUR, overTheBoard=True, target=61)
    event.direct(start={})
    event.direct(pairAgain={"pairs": [{"first": 1, "second": 2}]})
    director.reload()

    box(director, "Ana").fill("88")
    button(director, "Save 1 result").click()
    expect(director.get_by_role("alert")).to_contain_text("Table 1: The loser has 0 to 60.")
    expect(box(director, "Ana")).to_be_focused()
    director.keyboard.press("Escape")
    expect(box(director, "Ana")).to_have_value("")

    button(director, "More: Table 1").click()
    dialog = director.get_by_role("dialog")
    dialog.get_by_label("What happened?").select_option(label="Somebody resigned")
    dialog.get_by_label("Boris", exact=True).check()
    dialog.get_by_label("Score: Ana").fill("50")
    dialog.get_by_label("Score: Boris").fill("40")
    button(director, "Save this result").click()
    expect(box(director, "Boris")).to_have_value("40")
    leader = event.state()["standings"][0]
    assert (leader["name"], leader["tally"]["spread"]) == ("Boris", 61 - 50)

    button(director, "More: Table 1").click()
    confirm(director, "Take the result away")
    expect(box(director, "Boris")).to_have_value("")


def test_typing_outlasts_the_end_of_its_round_and_a_restart(visit, server):
    director = visit(name="Typist")
    event = Event(server, director, FOUR, overTheBoard=True)
    event.direct(start={})
    typing = director.get_by_label("Table 1:").first
    typing.fill("9")
    server.kill()
    server.start()
    event.play_round()
    expect(director.get_by_text("This is an earlier round.")).to_be_visible()
    director.keyboard.press("5")
    expect(typing).to_have_value("95")
    expect(director.locator(".sheet .typed")).to_contain_text(re.compile("Stands now: .* 121–120"))
    director.keyboard.press("Escape")
    expect(director.get_by_role("heading", name="Results: Round 2")).to_be_visible()


def test_settings_directors_a_pause_and_an_early_end(visit, server):
    director = visit(name="Chair")
    call(server, "PlayerService/SignUp", name="Deputy")
    event = Event(server, director, FOUR, season="Winter")
    link(director, "Players").click()
    for name in FOUR[:3]:
        button(director, f"Manage: {name}").click()
        button(director, "No phone: use real cards").click()
    expect(director.get_by_role("row", name="real cards")).to_have_count(3)
    event.direct(start={})
    assert all(pairing["overTheBoard"] for pairing in event.state()["rounds"][0]["pairings"])
    expect(director.locator(".lead")).to_contain_text("Round 1 of 9")

    link(director, "Settings").click()
    expect(director.get_by_label("Format")).to_be_disabled()
    director.get_by_label("Rounds", exact=True).fill("5")
    event.play_round()
    button(director, "Save the settings").click()
    expect(director.locator(".lead")).to_contain_text("Round 2 of 5")
    director.get_by_label("Another director’s player name").fill("deputy")
    button(director, "Make director").click()
    expect(button(director, "Remove: Deputy")).to_be_visible()
    assert_accessible(director)
    confirm(director, "Code for another device")
    code = director.locator(".share .code").inner_text()
    assert call(server, "PlayerService/SignIn", code=code)["player"]["name"] == "Chair"
    director.keyboard.press("Escape")
    button(director, "Remove: Deputy").click()
    button(director, "Remove").click()
    expect(button(director, "Remove: Deputy")).to_have_count(0)

    link(director, "Director’s desk").click()
    button(director, "Pause").click()
    expect(director.locator(".lead")).to_contain_text("Paused")
    button(director, "Carry on").click()
    expect(director.locator(".lead")).to_contain_text("Round 2 of 5")
    confirm(director, "Finish now")
    expect(director.locator(".toast")).to_contain_text("No game had been finished in round 2")
    assert_accessible(director)
    with director.expect_download() as download:
        button(director, "Sign-in slips (HTML)").click()
    assert f"go to {director.url.partition('/#')[0]} and" in download.value.path().read_text(
        "utf-8"
    )
    button(director, "Carry on after all").click()
    expect(director.locator(".lead")).to_contain_text("Round 2 of 5")

    link(director, "Standings").click()
    link(director, "The season so far").click()
    expect(director.get_by_role("heading", level=1)).to_have_text("Winter")
    expect(director.locator("tbody tr")).to_have_count(4)
    assert_accessible(director)


def test_a_director_on_a_phone_in_croatian(visit, server):
    director = visit(name="Voditeljica", size=PHONE, locale="hr-HR")
    event = Event(server, director, [*FOUR, "Ema"], overTheBoard=True, format="FORMAT_KNOCKOUT")
    confirm(director, "Pokreni turnir")
    # Of the best of three, two games are sure to be needed.
    expect(director.locator(".sheet > li")).to_have_count(2)
    director.get_by_label("Stol 1, 1. partija: Dino").fill("90")
    director.get_by_label("Stol 1, 2. partija: Ema").fill("91")
    assert_accessible(director)
    button(director, "Spremi 2 rezultata").click()
    director.get_by_label("Stol 1, 3. partija: Dino").fill("f")
    button(director, "Spremi 1 rezultat").click()
    expect(director.get_by_role("heading", name="Rezultati: Polufinale")).to_be_visible()
    assert event.state()["rounds"][1]["pairings"][0]["entrants"] == [1, 5]
