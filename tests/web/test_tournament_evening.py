"""A whole evening, run from the page as docs/guides/organiser.md tells it."""

import csv
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.web.kit import MARKUP, PHONE, assert_accessible, button
from tests.web.table import play_until, resign
from tests.web.tournament_kit import box, cells, confirm, fix_pair, link, standings, upload

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

ROSTER = (
    f"Friday players\n\nName;Member no.\nAna Babić;1\nBoris;2\nCvita;3\n=SUM(A1);4\n{MARKUP};5\n"
)


def test_an_evening_from_the_roster_to_the_export(visit):
    director = visit("#/tournaments", name="Vesna")
    create(director)
    ivo, ana = get_players_in(director, visit)
    start_with_ivo_against_ana(director)
    play_round_one(director, ivo, ana)
    correct_round_one(director, ivo)
    enter_round_two(director)
    play_the_final_online(director, ivo, ana)
    export(director)


def create(director):
    link(director, "Host a tournament").click()
    director.get_by_label("Name", exact=True).fill("Friday <b>night</b>")
    director.get_by_label("With real cards", exact=True).check()
    director.get_by_label("Rounds", exact=True).fill("2")
    director.get_by_label("The leaders go on to a playoff").check()
    director.get_by_label("Knockout matches are the best of").fill("1")
    assert_accessible(director)
    button(director, "Create the tournament").click()
    expect(director.get_by_role("heading", level=1)).to_have_text("Friday <b>night</b>")
    expect(button(director, "Start the tournament")).to_be_disabled()


def get_players_in(director, visit):
    upload(director, "Import a list (CSV or Excel)…", "club.csv", b"Name\nAna\nBoris\nAna\n")
    expect(director.get_by_role("dialog")).to_contain_text("is also on line 2")
    director.keyboard.press("Escape")
    upload(director, "Import a list (CSV or Excel)…", "club.csv", ROSTER.encode("cp1250"))
    director.get_by_role("button", name="windows-1250").click()
    button(director, "Enter 5 players").click()
    expect(director.locator(".toast")).to_contain_text("5 players entered.")
    expect(director.locator(".name-tags")).to_contain_text(MARKUP)
    assert_accessible(director)

    ivo = visit("#" + director.locator(".share .link").inner_text().partition("#")[2], size=PHONE)
    ivo.get_by_label("Your name").fill("Ivo")
    assert_accessible(ivo)
    button(ivo, "Join").click()
    expect(ivo.get_by_role("heading", name="You are in", exact=True)).to_be_visible()
    assert_accessible(ivo)

    link(director, "Print sign-in slips").click()
    expect(director.locator(".slip-sheet li")).to_have_count(5)
    assert_accessible(director)
    code = director.locator(".slip-sheet li", has_text="Ana Babić").locator(".secret").inner_text()
    link(director, "Back").click()
    ana = visit(f"#/sign-in/{code}/{director.url.rpartition('/')[2]}", size=PHONE)
    expect(ana.locator(".name-tags .own")).to_have_text("Ana Babić")
    return ivo, ana


def start_with_ivo_against_ana(director):
    confirm(director, "Start the tournament")
    fix_pair(director, "Ivo", "Ana Babić")
    expect(box(director, "Ivo", table=1)).to_be_visible()
    expect(box(director, "Ana Babić", table=1)).to_be_visible()


def play_round_one(director, ivo, ana):
    expect(ivo.locator(".next-game")).to_contain_text(
        re.compile("Table 1.*Ana Babić.*You deal first")
    )
    expect(ana.locator(".next-game")).to_contain_text("Ivo deals first")

    # The director is in the middle of typing while the players' reports come in.
    typing = director.get_by_label("Table 2:").first
    typing.press_sequentially("12")
    ivo.get_by_label("I won").check()
    ivo.get_by_label("Your opponent’s score").fill("100")
    assert_accessible(ivo)
    button(ivo, "Send the score").click()
    expect(ana.locator(".reports")).to_contain_text("Ivo wins 121–100")
    assert_accessible(ana)
    button(ana, "No, it was different").click()
    ana.get_by_label("I lost").check()
    ana.get_by_label("Your score", exact=True).fill("110")
    button(ana, "Send the score").click()
    expect(ivo.get_by_role("heading", name="Your scores differ")).to_be_visible()
    expect(director.locator(".step")).to_contain_text("The players disagree at table 1")
    assert_accessible(ivo)
    assert_accessible(director)
    button(ivo, "Theirs is right").click()
    expect(ana.locator(".next-game")).to_contain_text(re.compile("You lost.*Waiting for 2 tables"))
    expect(box(director, "Ana Babić")).to_have_value("110")
    expect(typing).to_be_focused()

    for key in ("0", "Enter", "n", "Enter", "Enter"):
        director.keyboard.press(key)
    expect(director.get_by_role("heading", name="Results: Round 2")).to_be_visible()
    # Wins by 11, by 10 for the no-show, and by 1.
    link(ana, "Standings").click()
    expect(cells(standings(ana), 5, 5)).to_have_text(["+11", "+10", "+1", "−1", "−10", "−11"])
    assert_accessible(ana)
    link(ana, "Now").click()


def correct_round_one(director, ivo):
    director.get_by_label("Show", exact=True).select_option(label="Round 1")
    box(director, "Ivo").fill("88")
    button(director, "Save 1 result").click()
    expect(director.get_by_role("dialog")).to_contain_text("Stands now: Ivo wins 121–110")
    expect(director.get_by_role("dialog")).to_contain_text("Ana Babić wins 121–88 (skunk)")
    assert_accessible(director)
    button(director.get_by_role("dialog"), "Save 1 result").click()
    expect(director.locator(".toast")).to_contain_text("No pairing already made depends on it.")
    expect(ivo.get_by_role("row", name="Ana Babić")).to_contain_text(re.compile("88–121.*−33"))
    button(director, "Show: Round 2").click()
    expect(director.get_by_role("heading", name="Results: Round 2")).to_be_visible()


def enter_round_two(director):
    """Ivo and Ana skunk their opponents, and neither comes to the third table."""
    for line in director.locator(".sheet > li").all():
        boxes = line.get_by_role("textbox").all()
        wins = [each.get_attribute("aria-label").endswith(("Ivo", "Babić")) for each in boxes]
        for each, has_won in zip(boxes, wins, strict=True):
            each.fill("" if has_won else "60" if any(wins) else "N")
    director.reload()
    button(director, "Save 3 results").click()
    expect(director.get_by_role("heading", name="Results: Final")).to_be_visible()


def play_the_final_online(director, ivo, ana):
    button(director, "More: Table 1").click()
    assert_accessible(director)
    button(director, "Move online").click()
    link(director, "Bracket").click()
    expect(director.locator(".meeting .side")).to_have_text(["1 Ana Babić", "2 Ivo"])
    expect(button(ivo, "Go to your game")).to_be_visible()
    assert_accessible(ivo)
    for player in (ivo, ana):
        button(player, "Go to your game").click()
    play_until("next", ivo, ana)  # as far as the first show

    link(director, "Pairings").click()
    link(director, "Watch, table 1").click()
    expect(director.locator(".player-info .name", has_text="Ivo")).to_be_visible()
    director.go_back()
    resign(ana)
    play_until("nothing more", ivo)
    link(ivo, "Back to the tournament").last.click()
    expect(ivo.locator(".winners .headline")).to_have_text("Ivo")
    assert_accessible(ivo)


def export(director):
    link(director, "Log and files").click()
    expect(director.get_by_role("row", name="Vesna").first).to_be_visible()
    assert_accessible(director)
    with director.expect_download() as download:
        button(director, "Workbook (Excel)").click()
    assert zipfile.is_zipfile(download.value.path())
    with director.expect_download() as download:
        button(director, "Standings (CSV)").click()
    assert download.value.suggested_filename.endswith("standings.csv")
    rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert "Ana Babić" in rows[1]
    assert "Ivo" in rows[2]
