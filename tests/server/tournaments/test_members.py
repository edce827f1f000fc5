"""Member numbers: they find the right person from week to week, and only directors see them."""

import asyncio
import io
from contextlib import aclosing

import openpyxl
import pytest

from pegboard.server.common.ids import derive_id
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.club_service_pb2 import EditMember
from tests.server.kit import refusal
from tests.server.tournaments.kit import Event
from tests.server.tournaments.rosters.kit import FILES


def numbered(*rows):
    return "\n".join(["Name,Member number", *rows]).encode()


async def night(director, roster, **answers):
    """Each name's sign-in code."""
    event = await Event.create(director, season="Winter")
    await event.import_roster(roster, **answers)
    return await event.codes()


@pytest.mark.parametrize("case", ["guests", "form"])
async def test_two_weeks_of_three_people_give_three_codes(director, case):
    first = await night(director, (FILES / f"{case}-week1.csv").read_bytes())
    second = await night(director, (FILES / f"{case}-week2.csv").read_bytes())
    assert len({*first.items(), *second.items()}) == len({*first.values(), *second.values()}) == 3


@pytest.mark.parametrize("name", ["Mei Tanaka", "Mary Walsh", "Tom Jones"])
async def test_a_known_number_with_another_persons_name_is_a_question(director, name):
    await night(director, numbered("Tom Walsh,12", "Tom Jones,13"))
    tonight = await Event.create(director)
    asked = await refusal(tonight.import_roster(numbered("Ana Horvat,11", f"{name},12")))
    assert asked.reason == "MEMBER_IN_DOUBT"
    assert (asked.facts["name"], asked.facts["member_number"]) == (name, "12")
    assert "has been Tom Walsh so far" in str(asked)
    assert not (await tonight.look()).state.entrants


async def id_of(director, name):
    return next(each.id for each in (await director.clubs.get()).members if each.label == name)


@pytest.mark.parametrize("is_same", [True, False])
async def test_the_directors_answer_is_followed_and_remembered(director, is_same):
    toms = (await night(director, numbered("Tom Walsh,12")))["Tom Walsh"]
    answer = await id_of(director, "Tom Walsh") if is_same else "new"
    meis = await night(director, numbered("Mei Tanaka,12"), who_is={"mei tanaka": answer})
    assert (meis["Mei Tanaka"] == toms) == is_same
    for roster in (numbered("Mei Tanaka,12"), b"Mei Tanaka"):
        assert await night(director, roster) == meis
    assert list((await night(director, numbered("Tom Walsh,12"))).values()) == [toms]


async def test_a_wrong_answer_can_be_taken_back(director):
    toms = (await night(director, numbered("Tom Walsh,12")))["Tom Walsh"]
    tom = await id_of(director, "Tom Walsh")
    await night(director, numbered("Mei Tanaka,12"), who_is={"Mei Tanaka": tom})
    await director.clubs.change(EditMember(member_id=tom, name="Tom Walsh"))
    await night(director, b"Mei Tanaka", who_is={"Mei Tanaka": "new"})
    assert (await night(director, b"Mei Tanaka"))["Mei Tanaka"] != toms


@pytest.mark.parametrize("name", ["Ana Kos", "Anna Horvat", "HORVAT Ana"])
async def test_a_new_surname_or_spelling_needs_no_answer(director, name):
    before = await night(director, numbered("Ana Horvat,12"))
    assert await night(director, numbered(f"{name},12")) == {name: before["Ana Horvat"]}


async def test_a_latecomer_with_an_entrants_number_does_not_get_their_code(director):
    event = await Event.create(director)
    await event.import_roster(numbered("Tom Walsh,12"))
    act = pb.AddEntrant(name="Mei Tanaka", member_number="12")
    assert (await refusal(event.direct(act))).reason == "MEMBER_IN_DOUBT"
    act.who_is["Mei Tanaka"] = "new"
    assert (await event.direct(act)).code.name == "Mei Tanaka"
    assert len(set((await event.codes()).values())) == 2


async def test_namesakes_keep_their_names_whatever_the_order_of_the_roster(director):
    first = await night(director, numbered("Tom Walsh,106", "Tom Walsh,107"))
    assert set(first) == {"Tom Walsh (1)", "Tom Walsh (2)"}
    assert await night(director, numbered("Tom Walsh,107", "Tom Walsh,106")) == first


async def everything_shown_to(client, event):
    """The text of every message and every file."""
    calls = client.tournaments
    async with aclosing(calls.watch(event.id)) as states:
        shown = {"stream": await anext(states), "state": await calls.get(event.id)}
    shown["season"] = await calls.season(event.state.tournament.season_id)
    shown["log"] = [act async for act in calls.acts(event.id)]
    for kind in ("STANDINGS", "RESULTS", "JSON", "SEASON", "WORKBOOK"):
        shown[kind] = (await calls.export(event.id, f"EXPORT_KIND_{kind}")).data
    book = openpyxl.load_workbook(io.BytesIO(shown.pop("WORKBOOK")))
    shown |= {sheet.title: list(sheet.values) for sheet in book}
    return {what: str(content) for what, content in shown.items()}


async def test_only_directors_see_member_numbers(club, director):
    event = await Event.create(director, over_the_board=True, season="Winter")
    await event.import_roster(numbered("Tom Walsh,OR-701", "Tom Walsh,OR-702"))
    await event.direct(pb.Start())
    await event.play_round()

    for client in (await club.client(), await event.signed_in(club, "Tom Walsh (1)")):
        assert not any("OR-7" in t for t in (await everything_shown_to(client, event)).values())
    shown = await everything_shown_to(director, event)
    assert {what for what, text in shown.items() if "OR-702" in text} == {
        *("stream", "state", "STANDINGS", "JSON", "SEASON", "Standings", "Season")
    }
    # Anybody could try every number against an id that was made from one.
    guessed = derive_id("member", director.me.id, "number", "OR-701")
    assert guessed not in [each.player.id for each in event.state.entrants]


async def test_a_stream_has_member_numbers_for_as_long_as_its_viewer_directs(director, ana):
    event = await Event.create(director)
    async with asyncio.timeout(60), aclosing(ana.tournaments.watch(event.id)) as states:
        await anext(states)
        for act, numbers in [
            (pb.AddEntrant(name="Bo", member_number="1"), [""]),
            (pb.SetDirector(player_name="Ana", is_director=True), ["1"]),
            (pb.AddEntrant(name="Cy", member_number="2"), ["1", "2"]),
            (pb.SetDirector(player_name="Ana", is_director=False), ["", ""]),
        ]:
            await event.direct(act)
            assert [each.member_number for each in (await anext(states)).entrants] == numbers
