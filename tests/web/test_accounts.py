"""Signing in where sign-up is not open, a player's own account, and the operator's screen."""

import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.processes import WebServerProcess, program
from tests.web.kit import (
    MARKUP,
    PHONE,
    Browsers,
    assert_accessible,
    button,
    call,
    go,
    operator_code,
    token_of,
)
from tests.web.table import create_match, held, start_bot_game
from tests.web.tournament_kit import Event, confirm, link

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def player_id(server, page):
    return call(server, "PlayerService/GetPlayer", token_of(page))["player"]["id"]


def test_a_guest_takes_a_name_moves_to_a_second_device_and_leaves(visit, server):
    phone = visit(size=PHONE)
    button(phone, "Play a bot").click()
    expect(held(phone)).to_have_count(6)
    guest, table = player_id(server, phone), phone.url[phone.url.index("#") :]
    code = create_match(server, visit(name="Ana"), withCode={})["joinCode"]
    go(phone, f"#/join/{code}")
    phone.get_by_label("Your name").fill("Boris")
    button(phone, "Sit down").click()
    expect(phone.locator(".match-summary")).to_contain_text("Boris")
    assert player_id(server, phone) == guest

    button(phone, "Boris").click()
    link(phone, "Name and devices").click()
    phone.get_by_label("Your name").fill(MARKUP)
    phone.keyboard.press("Enter")
    expect(phone.get_by_text(f"You are now {MARKUP}.")).to_be_visible()
    button(phone, "Add a device").click()
    address = phone.locator(".share .link").inner_text()
    assert_accessible(phone)
    laptop = visit()
    laptop.get_by_label("Have a code?").fill(address)
    laptop.keyboard.press("Enter")
    expect(phone.get_by_text("Your other device is signed in")).to_be_visible()
    button(phone, "Continue").click()
    assert_accessible(phone)

    go(phone, table)
    expect(held(phone)).to_have_count(6)
    go(laptop, "#/account")
    laptop.get_by_role("button", name="Sign out:").click()
    button(laptop.get_by_role("dialog"), "Sign out").click()
    expect(phone.get_by_role("dialog")).to_contain_text("This device was signed out")
    assert_accessible(phone)

    button(laptop, "Delete my account").click()
    laptop.get_by_label("Type your name").fill("Boris")
    laptop.keyboard.press("Enter")
    expect(laptop.get_by_role("alert")).to_contain_text("Nothing is deleted")
    assert_accessible(laptop)
    laptop.get_by_label("Type your name").fill(MARKUP)
    laptop.keyboard.press("Enter")
    expect(laptop.get_by_role("dialog")).to_contain_text("Your account is deleted")
    call(server, "PlayerService/SignUp", name=MARKUP)  # which is free again


def test_the_operator_calls_a_match_off_renames_a_player_and_bans_them(visit, server):
    pest, director = visit(name="<b>Rude</b>", size=PHONE), visit("#/operator")
    start_bot_game(server, pest)
    assert_accessible(director)
    director.get_by_label("The operator’s code").fill(operator_code(server))
    director.keyboard.press("Enter")
    link(director, "Matches").click()
    call_off = button(director, "Call off: <b>Rude</b> – greedy")
    expect(call_off).to_be_visible()
    assert_accessible(director)
    call_off.click()
    button(director, "Call off").click()
    expect(pest.get_by_text("No winner")).to_be_visible()

    start_bot_game(server, pest)
    link(director, "Players").click()
    director.get_by_label("Find a player").fill("rude")
    expect(director.locator("tbody tr")).to_have_count(1)
    button(director, "Manage: <b>Rude</b>").click()
    director.get_by_label("New name").fill("Polite")
    director.keyboard.press("Enter")
    expect(director.get_by_role("heading", name="Polite")).to_be_visible()
    assert_accessible(director)
    confirm(director, "Ban")
    expect(pest.get_by_role("dialog")).to_contain_text("You have been banned")
    assert_accessible(pest)

    button(director, "Lift the ban").click()
    expect(button(director, "Ban")).to_be_visible()
    button(director, "Close").click()
    director.get_by_label("Find a player").fill("")
    assert_accessible(director)
    button(pest, "Understood").click()
    go(pest, "#/account")
    button(pest, "Play as Polite").click()
    expect(button(pest, "Polite")).to_be_visible()
    pest.get_by_label("Your name").fill("Rude")
    pest.keyboard.press("Enter")
    expect(pest.get_by_role("alert")).to_contain_text("only they can change it")


def test_each_way_in_asks_for_the_sign_up_code_or_says_that_there_is_none(browser, tmp_path):
    with (
        WebServerProcess(tmp_path, None, "--sign-up-code", "nineteen") as server,
        Browsers(browser, server) as browsers,
    ):
        ana = browsers.visit(size=PHONE)
        button(ana, "Play a bot").click()
        ana.get_by_label("Your name").fill("Ana")
        ana.get_by_label("Sign-up code").fill("twenty")
        ana.keyboard.press("Enter")
        expect(ana.get_by_role("alert")).to_contain_text("That is not the sign-up code")
        assert_accessible(ana)
        ana.get_by_label("Sign-up code").fill("Nineteen")
        ana.keyboard.press("Enter")
        expect(held(ana)).to_have_count(6)

        invitation = f"#/join/{create_match(server, ana, withCode={})['joinCode']}"
        entry = f"#/t/{Event(server, ana).code}"
        for name, address, then in (("Iva", invitation, "Ana"), ("Mia", entry, "You are in")):
            page = browsers.visit(address, size=PHONE)
            page.get_by_label("Your name").fill(name)
            page.get_by_label("Sign-up code").fill("nineteen")
            page.keyboard.press("Enter")
            if address == entry:  # only now may she see what she is entering
                page.get_by_role("button", name=f"as {name}").click()
            expect(page.get_by_role("heading", name=then)).to_be_visible()
        go(page, "#/")
        expect(link(page, "Go back to it")).to_be_in_viewport()

    with (
        WebServerProcess(tmp_path, server.store, "--sign-up", "closed") as server,
        Browsers(browser, server) as browsers,
    ):
        page = browsers.visit(size=PHONE, locale="hr-HR")
        for address in (invitation, entry, "#/"):
            go(page, address)
            if address == "#/":
                button(page, "Igraj s botom").click()
            expect(page.get_by_text("ne prima nove igrače")).to_be_visible()
            expect(page.get_by_label("Tvoje ime")).to_have_count(0)
        assert_accessible(page)
        page.get_by_label("Tvoj kod za prijavu").fill(operator_code(server))
        page.keyboard.press("Enter")
        expect(page.locator(".near .hand button")).to_have_count(6)


def test_a_closed_server_shows_its_results_once_a_slip_has_signed_you_in(browser, tmp_path):
    with (
        WebServerProcess(tmp_path, None, "--sign-up", "closed") as server,
        Browsers(browser, server) as browsers,
    ):
        token = call(server, "PlayerService/SignIn", code=operator_code(server))["token"]
        made = call(server, "TournamentService/CreateTournament", token, settings={"name": "Cup"})
        event = made["state"]["tournament"]["id"]
        act = {"tournament": event, "addEntrant": {"name": "Ana"}}
        slip = call(server, "TournamentService/Direct", token, **act)["code"]["code"]

        page = browsers.visit(size=PHONE)
        for address in ("lobby", "match/x", "replay/x", "ratings", "player/x", "tournaments"):
            go(page, f"#/{address}")
            expect(page.get_by_text("shown only to this server’s players")).to_be_visible()
        assert_accessible(page)
        page.get_by_label("Your sign-in code").fill(slip)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Cup")).to_be_visible()
        go(page, "#/lobby")
        expect(page.get_by_text("No game is being played")).to_be_visible()

        scanned = browsers.visit(f"#/sign-in/{slip}/{event}", size=PHONE)
        expect(scanned.get_by_role("heading", name="Cup")).to_be_visible()
        call(server, "AccountService/RevokeToken", token_of(page), allOthers=True)
        expect(scanned.get_by_role("dialog")).to_contain_text("no longer signed in")


def test_a_page_that_meets_a_limit_says_why_it_waits(browser, tmp_path):
    limits = "--limit", "address-sign-ups-an-hour=1", "--limit", "player-streams=1"
    # This machine has no limits, so the browser comes as if through a proxy here.
    afar = {"extra_http_headers": {"x-forwarded-for": "192.0.2.7"}, "size": PHONE}
    with WebServerProcess(tmp_path, None, *limits) as server, Browsers(browser, server) as browsers:
        first = browsers.visit(**afar)
        button(first, "Play a bot").click()
        expect(held(first)).to_have_count(6)
        tab = first.context.new_page()
        tab.goto(first.url)
        expect(tab.get_by_text("You have too many pages open")).to_be_visible()
        first.close()
        expect(held(tab)).to_have_count(6)

        second = browsers.visit(**afar)
        button(second, "Sign in").click()
        second.get_by_label("Your name").fill("Ana")
        second.keyboard.press("Enter")
        expect(second.get_by_role("dialog")).to_contain_text("go on by itself in about")
        assert_accessible(second)


def test_the_operator_downloads_a_fresh_backup_and_a_daily_one(visit, server, tmp_path):
    (folder := Path(f"{server.store}.backups")).mkdir(exist_ok=True)
    (folder / "2026-03-14.backup").write_bytes(daily := bytes(range(256)) * 5000)
    director = visit("#/operator/backups")
    director.get_by_label("The operator’s code").fill(operator_code(server))
    director.keyboard.press("Enter")

    with director.expect_download() as saved:
        button(director, "Download: 14 Mar 2026").click()
    assert saved.value.suggested_filename == "pegboard-2026-03-14.backup"
    assert saved.value.path().read_bytes() == daily
    assert_accessible(director)
    with director.expect_download() as saved:
        button(director, "Download a backup").click()
    restore = [program("pegboard-server"), "restore", saved.value.path()]
    assert b"Restored" in subprocess.check_output([*restore, "--store", tmp_path / "new.sqlite"])
