"""Take the screenshots in docs/images from a real server and its page.

Run `make screenshots`, and then look at each picture. `ONLY=ladder` takes one group of them.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect, sync_playwright

from tests.arena.kit import EXAMPLES, pegboard, write_bot
from tests.processes import REPOSITORY, WebServerProcess, program
from tests.web.kit import PATIENCE_MS, Browsers, button, go, launch, operator_code
from tests.web.table import create_match, held, play_until
from tests.web.tournament_kit import Event, confirm, link, upload

PHONE = {"width": 375, "height": 667}
LAPTOP = {"width": 1024, "height": 830}


def save(page: Page, name: str) -> None:
    expect(page.locator(".loading, .toast > *")).to_have_count(0)
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    file = REPOSITORY / "docs" / "images" / f"{name}.png"
    picture = page.screenshot(animations="disabled")
    file.write_bytes(subprocess.check_output([program("pngquant"), "--nofs", "-"], input=picture))


def game(browsers: Browsers, _: Path) -> None:
    page = browsers.visit(name="Ana", size=PHONE)
    save(page, "home")
    update = create_match(browsers.server, page, houseBot="steady", seed="7")
    page.locator(".panel .primary").click()
    play_until("play", page)
    held(page).first.click()
    expect(held(page)).to_have_count(3)
    play_until("play", page)
    save(page, "phone")
    page.set_viewport_size(LAPTOP)
    play_until("next", page)
    save(page, "desktop")
    play_until("nothing more", page)
    go(page, f"#/replay/{update['match']['id']}/1")
    page.get_by_role("button", name="Better:").first.click()
    save(page, "review")


def club(browsers: Browsers, _: Path) -> None:
    page = browsers.visit("#/tournaments/new", name="Vesna", size=LAPTOP)
    page.get_by_text("Grass Roots night", exact=True).click()
    page.get_by_label("Name", exact=True).fill("Week 1")
    page.get_by_label("Season (optional)").fill("Winter")
    button(page, "Create the tournament").click()
    roster = (EXAMPLES / "roster.csv").read_bytes()
    upload(page, "Import a list (CSV or Excel)…", "roster.csv", roster)
    button(page, "Enter 13 players").click()
    expect(page.locator(".toast")).to_contain_text("13 players entered.")
    save(page, "players")
    confirm(page, "Start the tournament")
    page.get_by_label("Player", exact=True).focus()
    for typed in ("horvat\n13\n6\n+74\n", "walsh\n8\n4\n-12\n"):
        page.keyboard.type(typed)
        expect(page.get_by_label("Player", exact=True)).to_have_value("")
    page.keyboard.type("mei\n11\n5")
    save(page, "cards")

    names = ["Ana Horvat", "Ivan Babić", "Grace Okafor", "Tom Walsh", "Mei Tanaka", "Luka Novak"]
    event = Event(browsers.server, page, names, name="Week 2", overTheBoard=True)
    event.direct(start={})
    page.locator(".sheet input").first.fill("97")
    save(page, "scores")
    code = event.call("ListCodes")["codes"][0]["code"]
    phone = browsers.visit(f"#/sign-in/{code}/{event.id}", size=PHONE)
    expect(phone.locator(".next-game")).to_be_visible()
    save(phone, "your-table")


def ladder(browsers: Browsers, folder: Path) -> None:
    def command(name: str, *words: object) -> None:
        where = "--server", browsers.server.address, "--name", name
        pegboard("ladder", *words, *where, folder=folder).check_returncode()

    command("Teacher", "create", "Year 12", "--precision", 100, "--move-time", 20)
    where = "--server", browsers.server.address, "--name", "Teacher", "--json"
    listed = pegboard("ladder", "standings", *where, folder=folder)
    code = json.loads(listed.stdout)["entry_code"]
    bots = {
        "Ivo": write_bot(folder / "low.py"),
        "Mei": write_bot(folder / "high.py", play="return max(view.playable)"),
        "Tom": write_bot(folder / "mid.py", discard="return sorted(view.hand)[::5]"),
    }
    for name, file in bots.items():
        page = browsers.visit(f"#/ladder/{code}", name=name, size=LAPTOP)
        button(page, "Join this ladder").click()
        upload(page, "Submit a file or .zip…", "bot.py", Path(file).read_bytes())
        link(page, "Back to the ladder").click()
    broken = Path(write_bot(folder / "typo.py", play="return view.playabel[0]"))
    upload(page, "Submit a file or .zip…", "bot.py", broken.read_bytes())
    expect(page.get_by_role("heading", name="Version 2: waiting")).to_be_visible()
    command("Teacher", "run", "--until-settled", "--jobs", 1)
    expect(page.get_by_role("heading", name="Version 2: failed")).to_be_visible()
    page.set_viewport_size(LAPTOP | {"height": 420})
    save(page, "failed-version")
    link(page, "Back to the ladder").click()
    expect(page.get_by_text("The order is settled")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    next_panel = page.locator(".panel", has_text="Head to head").bounding_box()
    assert next_panel
    page.set_viewport_size(LAPTOP | {"height": int(next_panel["y"]) - 2})
    save(page, "ladder")


def operator(browsers: Browsers, _: Path) -> None:
    for name in ("Ana Horvat", "Tom Walsh", "Rude"):
        browsers.visit(name=name, size=PHONE)
    page = browsers.visit("#/operator", size=LAPTOP | {"height": 520})
    page.get_by_label("The operator’s code").fill(operator_code(browsers.server))
    page.keyboard.press("Enter")
    expect(button(page, "Manage: Rude")).to_be_visible()
    save(page, "operator")


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    groups = {group.__name__: group for group in (game, club, ladder, operator)}
    with (
        TemporaryDirectory() as folder,
        WebServerProcess(folder, None, "--public-url", "http://192.168.1.23:50052") as server,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        for name in sys.argv[1:] or groups:
            with Browsers(browser, server) as browsers:
                groups[name](browsers, Path(folder))


if __name__ == "__main__":
    main()
