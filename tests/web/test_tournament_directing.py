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
    desk = visit(name="Presetter")
    for preset in ("Club night", "Open", "Bot league"):
        go(desk, "#/tournaments/new")
        desk.locator(".presets label", has_text=preset).click()
        promised = desk.locator("main form").evaluate(FORM)
        button(desk, "Create the tournament").click()
        link(desk, "Settings").click()
        expect(button(desk, "Save the settings")).to_be_visible()
        assert desk.locator("main form").first.evaluate(FORM) == promised
        assert preset in promised


def test_a_settings_file_is_taken_once_it_is_mended(visit):
    desk = visit("#/tournaments/new", name="Filer")
    upload(desk, "Create from a settings file (TOML)…", "cup.toml", b"")
    expect(desk.get_by_text("That file is empty")).to_be_visible()
    upload(desk, "Create from a settings file (TOML)…", "cup.toml", b"ronds = 3")
    expect(desk.get_by_role("alert")).to_contain_text("Did you mean rounds?")
    upload(desk, "Create from a settings file (TOML)…", "cup.toml", b'format = "swiss"\nrounds = 3')
    expect(desk.locator(".lead")).to_contain_text("Swiss, 3 rounds")


def test_people_come_late_leave_early_and_lose_their_slips(visit, server):
    desk = visit(name="Doorkeeper")
    event = Event(server, desk, FOUR, overTheBoard=True, directorStartsRounds=True)
    confirm(desk, "Start the tournament")
    button(desk, "Add a latecomer").click()
    desk.get_by_label("Name", exact=True).fill("Ema")
    desk.keyboard.press("Enter")
    expect(desk.get_by_role("dialog")).to_contain_text("To bring them into it, pair it again.")
    assert_accessible(desk)
    old_code = desk.locator(".share .code").inner_text()
    button(desk, "Done").click()
    expect(desk.locator(".step")).to_contain_text("This round is without 1 latecomer.")

    link(desk, "Players").click()
    assert_accessible(desk)
    button(desk, "Manage: Ema").click()
    expect(desk.locator(".share .code")).to_have_text(old_code)
    confirm(desk, "Give a new code")
    expect(desk.locator(".share .code")).not_to_have_text(old_code)
    assert_accessible(desk)
    ema = visit("#" + desk.locator(".share .link").inner_text().partition("#")[2], size=PHONE)
    expect(ema.locator(".next-game")).to_contain_text("You are not in this round")
    old_code = desk.locator(".share .code").inner_text()
    confirm(desk, "Give a new code")
    expect(ema.get_by_role("dialog")).to_contain_text("Your code has been replaced")
    expect(desk.locator(".share .code")).not_to_have_text(old_code)
    ema.get_by_label("Your sign-in code").fill(desk.locator(".share .code").inner_text())
    ema.keyboard.press("Enter")
    desk.keyboard.press("Escape")

    button(desk, "Manage: Dino").click()
    confirm(desk, "Withdraw")
    expect(desk.locator(".news")).to_contain_text("by forfeit")
    button(desk, "Manage: Dino").click()
    button(desk, "Bring them back").click()
    expect(desk.locator(".news")).to_contain_text("Dino is in.")

    link(desk, "Director’s desk").click()
    fix_pair(desk, "Cvita", "Ema")
    expect(ema.locator(".next-game")).to_contain_text(
        re.compile("Cvita.*when the director says so")
    )
    button(desk, "Start the round").click()
    expect(ema.get_by_role("heading", name="Report the score")).to_be_visible()
    button(ema, "Withdraw from the tournament").click()
    button(ema, "Withdraw").click()
    expect(box(desk, "Ema")).to_have_value("F")
    button(ema, "Come back in").click()
    expect(ema.locator(".next-game")).to_contain_text("Cvita wins (forfeit)")
    assert event.state()["tournament"]["entrantCount"] == 5


def test_rulings_at_a_table(visit, server):
    desk = visit(name="Judge")
    event = Event(server, desk, FOUR, overTheBoard=True, target=61)
    event.direct(start={})
    event.direct(pairAgain={"pairs": [{"first": 1, "second": 2}]})
    desk.reload()

    box(desk, "Ana").fill("88")
    button(desk, "Save 1 result").click()
    expect(desk.get_by_role("alert")).to_contain_text("Table 1: The loser has 0 to 60.")
    expect(box(desk, "Ana")).to_be_focused()
    desk.keyboard.press("Escape")
    expect(box(desk, "Ana")).to_have_value("")

    button(desk, "More: Table 1").click()
    dialog = desk.get_by_role("dialog")
    dialog.get_by_label("What happened?").select_option(label="Somebody resigned")
    dialog.get_by_label("Boris", exact=True).check()
    dialog.get_by_label("Score: Ana").fill("50")
    dialog.get_by_label("Score: Boris").fill("40")
    button(desk, "Save this result").click()
    expect(box(desk, "Boris")).to_have_value("40")
    leader = event.state()["standings"][0]
    assert (leader["name"], leader["tally"]["spread"]) == ("Boris", 61 - 50)

    button(desk, "More: Table 1").click()
    confirm(desk, "Take the result away")
    expect(box(desk, "Boris")).to_have_value("")


def test_typing_outlasts_the_end_of_its_round_and_a_restart(visit, server):
    desk = visit(name="Typist")
    event = Event(server, desk, FOUR, overTheBoard=True)
    event.direct(start={})
    typing = desk.get_by_label("Table 1:").first
    typing.fill("9")
    server.kill()
    server.start()
    event.play_round()
    expect(desk.get_by_text("This is an earlier round.")).to_be_visible()
    desk.keyboard.press("5")
    expect(typing).to_have_value("95")
    expect(desk.locator(".sheet .typed")).to_contain_text(re.compile("Stands now: .* 121–120"))
    desk.keyboard.press("Escape")
    expect(desk.get_by_role("heading", name="Results: Round 2")).to_be_visible()


def test_settings_directors_a_pause_and_an_early_end(visit, server):
    desk = visit(name="Chair")
    call(server, "PlayerService/SignUp", name="Deputy")
    event = Event(server, desk, FOUR, season="Winter")
    link(desk, "Players").click()
    for name in FOUR[:3]:
        button(desk, f"Manage: {name}").click()
        button(desk, "No phone: use real cards").click()
    expect(desk.get_by_role("row", name="real cards")).to_have_count(3)
    event.direct(start={})
    assert all(pairing["overTheBoard"] for pairing in event.state()["rounds"][0]["pairings"])
    expect(desk.locator(".lead")).to_contain_text("Round 1 of 9")

    link(desk, "Settings").click()
    expect(desk.get_by_label("Format")).to_be_disabled()
    desk.get_by_label("Rounds", exact=True).fill("5")
    event.play_round()
    button(desk, "Save the settings").click()
    expect(desk.locator(".lead")).to_contain_text("Round 2 of 5")
    desk.get_by_label("Another director’s player name").fill("deputy")
    button(desk, "Make director").click()
    expect(button(desk, "Remove: Deputy")).to_be_visible()
    assert_accessible(desk)
    confirm(desk, "Code for another device")
    code = desk.locator(".share .code").inner_text()
    assert call(server, "PlayerService/SignIn", code=code)["player"]["name"] == "Chair"
    desk.keyboard.press("Escape")
    button(desk, "Remove: Deputy").click()
    button(desk, "Remove").click()
    expect(button(desk, "Remove: Deputy")).to_have_count(0)

    link(desk, "Director’s desk").click()
    button(desk, "Pause").click()
    expect(desk.locator(".lead")).to_contain_text("Paused")
    button(desk, "Carry on").click()
    confirm(desk, "Finish now")
    expect(desk.locator(".news")).to_contain_text("Nobody had played in round 2")
    assert_accessible(desk)
    with desk.expect_download() as download:
        button(desk, "Sign-in slips (HTML)").click()
    assert f"go to {desk.url.partition('/#')[0]} and" in download.value.path().read_text("utf-8")
    button(desk, "Carry on after all").click()
    expect(desk.locator(".lead")).to_contain_text("Round 2 of 5")

    link(desk, "Standings").click()
    link(desk, "The season so far").click()
    expect(desk.get_by_role("heading", level=1)).to_have_text("Winter")
    expect(desk.locator("tbody tr")).to_have_count(4)
    assert_accessible(desk)


def test_a_director_on_a_phone_in_croatian(visit, server):
    desk = visit(name="Voditeljica", size=PHONE, locale="hr-HR")
    event = Event(server, desk, [*FOUR, "Ema"], overTheBoard=True, format="FORMAT_KNOCKOUT")
    confirm(desk, "Pokreni turnir")
    # Of the best of three, two games are sure to be needed.
    expect(desk.locator(".sheet > li")).to_have_count(2)
    desk.get_by_label("Stol 1, 1. partija: Dino").fill("90")
    desk.get_by_label("Stol 1, 2. partija: Ema").fill("91")
    assert_accessible(desk)
    button(desk, "Spremi 2 rezultata").click()
    desk.get_by_label("Stol 1, 3. partija: Dino").fill("f")
    button(desk, "Spremi 1 rezultat").click()
    expect(desk.get_by_role("heading", name="Rezultati: Polufinale")).to_be_visible()
    assert event.state()["rounds"][1]["pairings"][0]["entrants"] == [1, 5]
