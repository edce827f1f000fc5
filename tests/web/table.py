"""Starting a game on the page, and making whatever move it asks for."""

import time
from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.web.kit import PATIENCE_MS, call, go, token_of

# This is one script, because each round trip to a busy browser is slow.
ASKED = """() => {
  const has = (selector) => document.querySelector(selector);
  if (has(".outcome")) return "nothing more";
  if (has(".actions [aria-busy=true], .near button:not([aria-pressed]) .lit")) return "";
  if (has(".number-pad")) return has(".number-pad :checked") ? "muggins" : "claim";
  if (has(".near .hand [aria-pressed]")) return "discard";
  if (has(".near .hand button")) return "play";
  return has(".actions .primary") ? "next" : "";
}"""
STICKING_OUT = """() => [...document.querySelectorAll(".game-table :is(.card, button, p, .board)")]
  .filter((part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  })
  .map((part) => part.outerHTML)"""


def asked(page):
    return page.evaluate(ASKED)


def held(page):
    return page.get_by_role("group", name="Your hand").get_by_role("button")


def scores(page):
    """The viewer's first."""
    return [int(text) for text in page.locator(".player-info .score").all_inner_texts()]


def answer(page, question, patience_ms=PATIENCE_MS):
    if question == "discard":
        page.keyboard.type("12\n")
    elif question == "play":
        page.locator(".near .hand [aria-disabled=false]").first.click(timeout=patience_ms)
    elif question == "claim":
        page.keyboard.type("2\n")
    elif question in ("muggins", "next"):
        page.locator(".actions .primary").click(timeout=patience_ms)


def play_until(wanted, *pages, meanwhile=None):
    """Moves on every page until the first is asked that. "nothing more" is the end of a game."""
    give_up_at = time.monotonic() + PATIENCE_MS / 1000
    while True:
        for page in pages:
            question = asked(page)
            if page is pages[0] and question == wanted:
                return
            if question not in ("", "nothing more"):
                # The question can go away meanwhile: a resignation, or a timed show moving on.
                with suppress(PlaywrightTimeout):
                    answer(page, question, patience_ms=5000)
                    give_up_at = time.monotonic() + PATIENCE_MS / 1000
        assert time.monotonic() < give_up_at, pages[0].locator("body").inner_text()
        if meanwhile:
            meanwhile()
        pages[0].wait_for_timeout(30)


def create_match(server, page, **request):
    """As that page's player, who is taken to it."""
    update = call(server, "MatchService/CreateMatch", token_of(page), **request)["update"]
    go(page, f"#/match/{update['match']['id']}")
    return update


def start_bot_game(server, page, **request):
    update = create_match(server, page, houseBot="greedy", **request)
    page.locator(".panel .primary").click()
    expect(page.locator(".near .hand button")).to_have_count(6)
    return update["match"]["id"]


def resign(page):
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Resign the game").click()
    page.get_by_role("button", name="Resign", exact=True).click()
