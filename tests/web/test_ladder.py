"""A ladder from the page, with a real runner."""

import pytest
from playwright.sync_api import expect

from tests.arena.kit import EXAMPLES, pegboard, write_bot
from tests.web.kit import PHONE, assert_accessible, button
from tests.web.tournament_kit import confirm, link, upload

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def test_a_pupil_submits_and_replays_a_lost_game(visit, server, tmp_path):
    teacher = visit("#/tournaments", name="Mentor")
    link(teacher, "Bot ladders").click()
    link(teacher, "Host a ladder").click()
    teacher.get_by_label("Name", exact=True).fill("Year <b>12</b>")
    teacher.get_by_label("Precision").fill("200")
    teacher.get_by_label("Seconds for a move").fill("20")
    assert_accessible(teacher)
    button(teacher, "Create the ladder").click()
    code = teacher.locator(".share .code").inner_text()

    ana = visit("#/ladders", name="Pupil Ana", size=PHONE)
    ana.get_by_label("Have a code?").fill(code)
    ana.keyboard.press("Enter")
    button(ana, "Join this ladder").click()
    write_bot(tmp_path / "mine" / "bot.py", top="print('<i>hello</i>')")
    with ana.expect_file_chooser() as chooser:
        button(ana, "Submit a folder…").click()
    chooser.value.set_files(tmp_path / "mine")
    link(ana, "Back to the ladder").click()
    expect(ana.get_by_text("No games are being played")).to_be_visible()
    upload(ana, "Submit a file or .zip…", "typo.py", b"def play(:")
    expect(ana.get_by_role("heading", name="Version 2: waiting")).to_be_visible()

    where = "--server", server.address, "--name", "Runner"
    pegboard("ladder", "join", code, *where, folder=tmp_path)
    pegboard("ladder", "submit", EXAMPLES / "lowball.mjs", "--wait", 0, *where, folder=tmp_path)
    teacher.get_by_label("A player’s name").fill("Runner")
    button(teacher, "Make them a director").click()
    expect(teacher.get_by_text("Directed by Mentor, Runner.")).to_be_visible()
    assert not pegboard("ladder", "run", "--until-settled", *where, folder=tmp_path).returncode

    expect(ana.get_by_text("typo.py, line 1").first).to_be_visible()
    assert_accessible(ana)
    link(ana, "Version 1").click()
    ana.get_by_text("What it printed").click()
    expect(ana.get_by_text("<i>hello</i>")).to_be_visible()
    link(ana, "Replay 1").click()
    expect(ana.locator(".replay .chance")).to_contain_text("Pupil Ana v1")
    assert_accessible(ana)

    expect(teacher.get_by_role("row", name="Pupil Ana").first).to_contain_text("v2 failed")
    expect(teacher.get_by_role("group", name="Head to head")).to_contain_text("–")
    assert_accessible(teacher)
    confirm(teacher, "Close it now")
    with teacher.expect_download() as download:
        button(teacher, "Download the marks (CSV)").click()
    assert download.value.path().read_text("utf-8").startswith("\ufeffrank,name,rating")


def test_a_pupil_whose_browser_forgot_them_gets_their_versions_back(visit):
    teacher = visit("#/ladders/new", name="Ms Kos")
    teacher.get_by_label("Name", exact=True).fill("Year 9")
    button(teacher, "Create the ladder").click()
    entry = f"#/ladder/{teacher.locator('.share .code').inner_text()}"
    before = visit(entry, name="Ivo Marić")
    button(before, "Join this ladder").click()
    for number in (1, 2):
        upload(before, "Submit a file or .zip…", "bot.py", b"# a bot")
        expect(before.get_by_role("heading", name=f"Version {number}: waiting")).to_be_visible()

    expect(visit(entry).get_by_text("Has this browser forgotten you?")).to_be_visible()
    after = visit(entry, name="Ivo M", size=PHONE)
    button(after, "Join this ladder").click()
    expect(button(after, "Submit a folder…")).to_be_visible()
    link(teacher, "Ivo Marić").click()
    button(teacher, "Hand over to a new account").click()
    teacher.get_by_label("Their new name").fill("Ivo M")
    assert_accessible(teacher)
    teacher.get_by_role("button", name="Hand over", exact=True).click()
    expect(teacher.get_by_role("row", name="Ivo M v2 waiting")).to_be_visible()
    expect(link(teacher, "Ivo Marić")).to_have_count(0)

    link(after, "Pegboard").click()
    link(after, "Open it").click()
    link(after, "Ivo M").click()
    expect(after.get_by_role("heading", name="Version 2: waiting")).to_be_visible()
    expect(button(after, "Download its code")).to_be_visible()
