"""A club's night on paper and its weekend open, from the page alone."""

import pytest
from playwright.sync_api import expect

from tests.web.kit import PHONE, assert_accessible, button, call, go, token_of
from tests.web.tournament_kit import Event, box, cells, confirm, link, standings, upload

pytestmark = pytest.mark.slow

ROSTER = (
    "When;Who;No\n18:02;Ana Horvat;101\n18:03;Čedo Babić;102\n18:04;Tom Walsh;103\n"
    "18:05;Mei Tanaka;104\n18:06;Guests:;\n"
)


def type_card(page, *boxes):
    for text in boxes:
        page.keyboard.type(text)
        page.keyboard.press("Enter")
    expect(page.get_by_label("Player", exact=True)).to_have_value("")


def host(page, preset):
    go(page, "#/tournaments/new")
    page.get_by_text(preset, exact=True).click()
    page.get_by_label("Season (optional)").fill("Winter")
    page.get_by_label("Rounds", exact=True).fill("1")
    button(page, "Create the tournament").click()


def test_a_night_on_paper_and_the_week_after(visit, server):
    page = visit(name="Vesna")
    host(page, "Grass Roots night")
    upload(page, "Import a list (CSV or Excel)…", "club.csv", ROSTER.encode("cp1250"))
    page.get_by_role("button", name="Čedo Babić windows-1250").click()
    page.get_by_label("Column 2").select_option(label="Name")
    page.get_by_label("Line 1", exact=True).uncheck()
    expect(button(page, "Enter 4 players")).to_be_disabled()
    assert_accessible(page)
    button(page, "Leave it out").click()
    button(page, "Enter 4 players").click()
    confirm(page, "Start the tournament")
    link(page, "Print the schedule and scorecards").click()
    expect(page.locator(".blank-cards section")).to_have_count(4)
    first = page.locator(".blank-cards tbody bdi").first.inner_text().split()[0]
    link(page, "Back").click()

    others = [name for name in ("Čedo", "Tom", "Mei") if name != first]
    page.get_by_label("Lines", exact=True).check()
    page.get_by_label("Player", exact=True).focus()
    type_card(page, "ana", "+21")
    type_card(page, first, "-16")
    expect(page.get_by_text("By the rules:")).to_be_visible()
    assert_accessible(page)
    button(page, "Settle").click()
    page.get_by_label("Totals", exact=True).check()
    page.get_by_label("Player", exact=True).focus()
    type_card(page, others[0], "3", "1", "+40")
    type_card(page, others[1], "0", "0", "-40")
    expect(page.get_by_role("heading", name="The winner")).to_be_visible()
    first_night = page.url.rpartition("/")[2]
    link(page, "Standings").first.click()
    expect(cells(standings(page).nth(1), 2, 5)).to_have_text(["Ana Horvat", "2", "1–0", "+16"])
    link(page, "The season so far").click()
    button(page, "Ana Horvat").click()
    expect(page.get_by_role("dialog")).to_contain_text("2/1 +16")
    go(page, f"#/t/{first_night}/slips")
    slip = page.locator(".secret").first.inner_text()

    host(page, "Club night")
    button(page, "Tick who is here").click()
    for name in ("Ana Horvat", "Tom Walsh"):
        page.get_by_label(name).check()
    button(page, "Enter 2 players").click()
    ana = visit(f"#/sign-in/{slip}/{first_night}", size=PHONE)
    expect(ana.get_by_role("heading", name="Club night")).to_be_visible()

    code = page.locator(".share").get_by_text("-").first.inner_text()
    mei = visit(f"#/t/{code}", name="Mei T", size=PHONE)
    button(mei, "Join as Mei T").click()
    button(page, "It is Mei Tanaka").click()
    expect(page.locator(".name-tags")).to_contain_text("Mei Tanaka")
    link(page, "The club").click()
    expect(page.get_by_role("heading", name="Players (4)")).to_be_visible()
    assert_accessible(page)


def test_the_desk_leads_a_latecomer_into_a_night_on_paper(visit, server):
    page = visit(name="Nada")
    Event(server, page, ["Kees van der Berg"], season="Winter")
    expect(page.get_by_role("heading", name="Who is in (1)")).to_be_visible()
    go(page, "#/tournaments/new")
    button(page, "Same season as last time: Winter").click()
    page.get_by_text("Grass Roots night", exact=True).click()
    expect(page.get_by_label("Every game point")).to_be_checked()

    event = Event(
        server, page, ["Pat O’Brien", "Bo"], format="FORMAT_ROTATION", overTheBoard=True, rounds=1
    )
    event.direct(start={})
    button(page, "Add a latecomer").click()
    expect(page.locator("datalist option")).to_have_attribute("value", "Kees van der Berg")
    page.get_by_label("Name", exact=True).fill("Kees van der Berg")
    page.keyboard.press("Enter")
    button(page, "Done").click()
    expect(page.locator(".step")).to_contain_text("0 of 3 cards are inNo seat yet: Kees van")

    page.get_by_label("Player", exact=True).focus()
    type_card(page, "obrien", "2", "1", "+12")
    type_card(page, "bo", "0", "0", "-21")
    expect(page.get_by_role("heading", name="The winner")).to_be_visible()
    expect(page.locator("main h2").first).to_have_text("Cross-check")
    link(page, "Standings").first.click()
    expect(cells(standings(page).first, 2, 6)).to_have_text(["Pat O’Brien", "2", "1–0", "+12", ""])


def test_a_phone_with_a_merged_members_other_slip_is_told_what_to_do(visit, server):
    page = visit(name="Ruža")
    (old,) = Event(server, page, ["Margret Thomson"]).call("ListCodes")["codes"]
    tonight = Event(server, page, ["Margaret Thompson", "Bo"])
    misspelt, right, _ = call(server, "ClubService/GetClub", token_of(page))["club"]["members"]
    merge = {"memberId": misspelt["id"], "intoId": right["id"]}
    call(server, "ClubService/ChangeClub", token_of(page), mergeMembers=merge)
    tonight.direct(start={})

    phone = visit(f"#/sign-in/{old['code']}", size=PHONE)
    expect(phone.get_by_text("You have two sign-ins")).to_be_visible()
    expect(button(phone, "Go to your game")).to_have_count(0)


def test_the_questions_about_a_wide_roster_are_in_sight(visit, server):
    page = visit(name="Sanja")
    Event(server, page)
    roster = "Name,A,B,C,D,E,F,G,H\nAna,1,2,3,4,5,6,7,8\n"
    upload(page, "Import a list (CSV or Excel)…", "wide.csv", roster.encode())
    expect(page.get_by_role("columnheader", name="Read as")).to_be_in_viewport()


def test_an_open_with_a_double_elimination_and_a_consolation(visit, server):
    page = visit(name="Olga")
    settings = {"rounds": 1, "playoff": True, "playoffSize": 3, "overTheBoard": True}
    names = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo"]
    event = Event(
        server, page, names, playoffFormat="PLAYOFF_FORMAT_DOUBLE_ELIMINATION", **settings
    )
    event.direct(start={})
    page.locator(".sheet input").first.fill("+24")
    button(page, "Finish now").click()
    expect(page.get_by_role("dialog")).to_contain_text("Some scores are not saved")
    page.keyboard.press("Escape")
    button(page, "Save 1 result").click()
    expect(page.locator(".sheet input").nth(1)).to_have_value("97")

    event.play_round()
    page.get_by_role("button", name="Games won: Table 1").click()
    page.get_by_role("dialog").get_by_text("2–1").first.click()
    expect(page.get_by_role("heading", name="Results: Round 3")).to_be_visible()
    for _ in range(3):
        event.play_round()
    link(page, "Bracket").click()
    expect(page.get_by_role("heading", name="Losers’ bracket")).to_be_visible()
    assert_accessible(page)
    link(page, "Standings").click()
    expect(page.get_by_role("group", name="Final places").locator("tbody tr")).to_have_count(3)
    link(page, "Director’s desk").click()
    button(page, "Make a consolation").click()
    expect(page.get_by_role("heading", name="Who is in (3)")).to_be_visible()
    link(page, "Main event").click()

    croatian = visit(f"#/t/{event.id}/log", locale="hr-HR")
    expect(croatian.get_by_text("Otvoren je utješni turnir.")).to_be_visible()


def test_finishing_asks_before_it_leaves_a_report_unconfirmed(visit, server):
    page = visit(name="Petra")
    event = Event(server, page, ["Ana", "Bo"], overTheBoard=True)
    event.direct(start={})
    ana = visit(f"#/sign-in/{event.call('ListCodes')['codes'][0]['code']}", size=PHONE)
    ana.get_by_label("I won").check()
    ana.get_by_label("I have the spread").check()
    ana.get_by_label("Spread", exact=True).fill("51")
    button(ana, "Send the score").click()
    expect(ana.get_by_text("Ana wins 121–70")).to_be_visible()

    confirm(page, "Finish now")
    expect(page.get_by_role("dialog").last).to_contain_text("It is not confirmed")
    button(page, "Go ahead").click()
    expect(box(page, "Bo")).to_be_visible()
    expect(button(page, "Carry on after all")).to_be_visible()
