from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect

from tests.web.kit import MARKUP, PHONE, assert_accessible, button, call, operator_code, token_of
from tests.web.tournament_kit import confirm

pytestmark = pytest.mark.slow


def test_a_guest_gives_only_a_name_and_is_remembered_until_they_sign_out(visit, server):
    page = visit(size=PHONE)
    assert not page.evaluate("isSecureContext")
    button(page, "Sign in").click()
    assert_accessible(page)
    page.get_by_label("Your name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(button(page, MARKUP)).to_be_visible()
    page.reload()
    button(page, MARKUP).click()

    token = token_of(page)
    with page.expect_response("**/RevokeToken"):
        confirm(page, "Sign out")
    with pytest.raises(HTTPError, match="401"):
        call(server, "PlayerService/GetPlayer", token)


def test_a_taken_name_is_refused_in_the_readers_language(visit):
    visit(name="Ana")
    page = visit(locale="hr-HR")
    button(page, "Prijava").click()
    page.get_by_label("Tvoje ime").fill("Ana")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Netko se ovdje već zove Ana")


def test_a_link_signs_in_hides_its_code_and_keeps_the_earlier_player(visit, server):
    page = visit(f"#/sign-in/{operator_code(server)}", name="Boris")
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
