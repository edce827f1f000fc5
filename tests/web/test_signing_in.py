import subprocess

import pytest
from playwright.sync_api import expect

from tests.processes import clean_environment, program
from tests.web.kit import MARKUP, PHONE, assert_accessible, button

pytestmark = pytest.mark.slow


def test_a_guest_gives_only_a_name_and_is_remembered(visit):
    page = visit(size=PHONE)
    assert not page.evaluate("isSecureContext")
    button(page, "Sign in").click()
    assert_accessible(page)
    page.get_by_label("Your name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(button(page, MARKUP)).to_be_visible()
    page.reload()
    expect(button(page, MARKUP)).to_be_visible()


def test_a_taken_name_is_refused_in_the_readers_language(visit):
    visit(name="Ana")
    page = visit(locale="hr-HR")
    button(page, "Prijava").click()
    page.get_by_label("Tvoje ime").fill("Ana")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Netko se ovdje već zove Ana")


def test_a_link_signs_in_hides_its_code_and_keeps_the_earlier_player(visit, server):
    command = [program("pegboard-server"), "operator", "--store", server.store]
    said = subprocess.check_output(command, text=True, env=clean_environment())
    code = said.partition("pegboard sign-in ")[2].split()[0]
    page = visit(f"#/sign-in/{code}", name="Boris")
    page.wait_for_url("**/#/")
    page.locator(".who > button").click()
    button(page, "Play as Boris").click()
    expect(button(page, "Boris")).to_be_visible()


def test_a_wrong_code_says_so(visit):
    page = visit("#/sign-in/AAAAAAAAAA")
    expect(page.get_by_role("alert")).to_contain_text("That code is wrong")
    assert page.url.endswith("#/sign-in")
    page.get_by_label("Have a code?").fill("abc")
    page.keyboard.press("Enter")
    expect(page.get_by_text("6 characters for a match")).to_be_visible()
