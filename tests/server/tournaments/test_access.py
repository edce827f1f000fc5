"""Who may do what: entry, directors, sign-in codes and the operator."""

import asyncio
import io
import os
import zipfile

import grpc
import openpyxl
import pytest

from pegboard.client import ServerError
from pegboard.server.admin.operator_code import operator_code
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import ENTRY_OPEN, ENTRY_ROSTER, TournamentSettings
from pegboard.v1.tournament_service_pb2_grpc import TournamentServiceStub
from tests.server.kit import ids, refusal
from tests.server.tournaments.kit import Event, roster, sit_down


async def reason(call):
    return (await refusal(call)).reason


def players(event):
    return {entrant.name: entrant.player.id for entrant in event.state.entrants}


async def test_entry_is_open_by_code_or_by_roster(director, ana):
    is_open = await Event.create(director, entry=ENTRY_OPEN)
    assert (await ana.tournaments.register(is_open.id)).your_entrant == 1

    by_code = await Event.create(director)
    assert (await ana.tournaments.get(by_code.id)).entry_code == ""
    assert await reason(ana.tournaments.register(by_code.id)) == "NOT_ENTERED"
    typed = by_code.state.entry_code.lower().replace("-", " ")
    for _ in range(2):
        assert len((await ana.tournaments.register(typed)).entrants) == 1

    by_roster = await Event.create(director, entry=ENTRY_ROSTER)
    assert await reason(ana.tournaments.register(by_roster.state.entry_code)) == "NOT_ENTERED"
    assert [each.id async for each in ana.tournaments.all(mine=True)] in (
        [by_code.id, is_open.id],
        [is_open.id, by_code.id],  # the club's clock stands still
    )


async def test_a_person_cannot_enter_a_bot_event(director, ana):
    event = await Event.create(director, preset="bot-league")
    assert await reason(ana.tournaments.register(event.state.entry_code)) == "NOT_ENTERED"


async def test_only_directors_direct(club, director):
    event = await Event.with_cards(director, 2)
    entrant = (await event.signed_in(club, "Ana")).tournaments
    acts = pb.DirectRequest.DESCRIPTOR.oneofs_by_name["act"].fields
    for act in (getattr(pb.DirectRequest(), field.name) for field in acts):
        assert await reason(entrant.direct(event.id, act)) == "NOT_DIRECTOR"
    assert await reason(entrant.codes(event.id)) == "NOT_DIRECTOR"
    assert await reason(entrant.import_roster(event.id, roster(["Cy"]))) == "NOT_DIRECTOR"
    assert await reason(entrant.export(event.id, pb.EXPORT_KIND_CODE_SHEET)) == "NOT_DIRECTOR"

    alone = event.direct(pb.SetDirector(player_name="Vesna"))
    assert "only director" in (await refusal(alone)).message
    await event.direct(pb.SetDirector(player_name="Ana", is_director=True))
    await entrant.direct(event.id, pb.SetDirector(player_name="Vesna"))
    assert await reason(event.direct(pb.Finish())) == "NOT_DIRECTOR"


async def test_next_weeks_import_finds_the_same_players_and_their_codes(club, director):
    first, second = await Event.create(director), await Event.create(director)
    await first.import_roster("Name,Member no.\nAna Horvat,12\nČedo Babić,\n".encode())
    await second.import_roster(
        "Ime;Prezime;Broj člana\nčedo;BABIĆ;7\nAna;Kos;0012".encode("cp1250"),
        encoding="windows-1250",
    )
    assert list(players(second).values()) == list(players(first).values())[::-1]
    assert set((await second.codes()).values()) == set((await first.codes()).values())

    again = await first.import_roster(roster(["Ana Horvat", "Ivo"]))
    assert (again.entered, again.notes[-1]) == ([3], "1 of the 2 had entered already.")
    elsewhere = await Event.create(await club.player("Rival"), ["Ana Horvat"])
    assert players(elsewhere)["Ana Horvat"] != players(first)["Ana Kos"]


async def test_a_roster_gives_no_code_to_a_strangers_account(director, ana):
    event = await Event.create(director, ["Ana"])
    assert players(event)["Ana"] != ana.me.id


async def test_namesakes_on_a_roster_are_all_entered_once(director):
    event = await Event.create(director, ["Ana"])
    both = b"Name,Member number\nAna,1\nAna,2"
    assert (await refusal(event.import_roster(both))).facts["name"] == "Ana #1"
    for answers in ({"Ana #1": "new", "Ana #2": players(event)["Ana"]}, {}):
        await event.import_roster(both, who_is=answers)
        assert list(players(event)) == ["Ana (1)", "Ana (2)"]


async def test_a_regular_who_is_spelt_differently_is_noticed(director):
    regulars = ["Ivo Marić", "Ana Horvat", "Marija Kovač", "Tom Walsh"]
    await Event.create(director, regulars, season="Winter")
    tonight = await Event.create(director, ["Tom Walsh"], season="Winter")
    for typed, meant in zip(("maric ivo", "Anna Horvat", "marija"), regulars, strict=False):
        (note,) = (await tonight.direct(pb.AddEntrant(name=typed))).notes
        assert note.startswith(f"{typed} is new, but the club has {meant}")
    assert not (await tonight.import_roster(roster(["Tim Walsh", "Mario Kos", "Ivo Marić"]))).notes


async def test_among_bots_a_house_bots_name_means_that_bot(director):
    event = await Event.create(director, preset="bot-league")
    added = await event.direct(pb.AddEntrant(name="Greedy"))
    assert (players(event), added.code.code) == ({"greedy": "house-greedy"}, "")


async def test_a_workbook_with_the_clubs_logo_is_not_too_large(director):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ("Name", "Ana", "Bo"):
        book.active.append([row])
    book.save(file)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/media/image1.png", os.urandom(900_000))
    assert (await (await Event.create(director)).import_roster(file.getvalue())).entered == [1, 2]


async def test_a_code_works_on_any_device_until_it_is_replaced(club, director):
    event = await Event.create(director, 2)
    old = (await event.codes())["Ana"]
    phone, laptop = await event.signed_in(club, "Ana"), await event.signed_in(club, "Ana")
    assert phone.me == laptop.me
    lost = await club.session(phone)

    new = (await event.direct(pb.NewCode(entrant=1))).code.code
    assert await reason(laptop.get_player()) == "TOKEN_UNKNOWN"
    assert await reason(laptop.sign_in(old)) == "CODE_NOT_FOUND"
    assert await laptop.sign_in(new.lower()) == phone.me
    with pytest.raises(ServerError, match="has been replaced"):
        await asyncio.wait_for(anext(lost), 30)


async def test_a_code_for_one_who_signed_up_alone_is_kept_to_its_tournament(
    club, director, ana, cedo
):
    private = await ana.challenge("Čedo")
    other = await Event.create(ana, entry=ENTRY_OPEN)
    await ana.tournaments.register(other.id)
    event = await Event.online(director, [ana, cedo])
    assert await event.codes() == {}
    await event.direct(pb.NewCode(entrant=1))
    borrowed = await event.signed_in(club, "Ana")

    (_, game), _ = await sit_down(club, borrowed, await only_in(event, club, "Čedo"))
    assert game.message.match.tournament.tournament_id == event.id
    assert (await borrowed.get_match(private.match_id)).seat is None
    assert await reason(borrowed.challenge("steady")) == "TOKEN_LIMITED"
    assert await reason(borrowed.tournaments.direct(other.id, pb.Finish())) == "TOKEN_LIMITED"
    assert await reason(borrowed.tournaments.register(other.id)) == "TOKEN_LIMITED"
    assert await reason(borrowed.tournaments.withdraw(other.id)) == "NOT_ENTERED"
    assert (await borrowed.tournaments.register(event.id)).your_entrant == 1
    assert game.match_id in await ids(borrowed.unfinished())


async def only_in(event, club, name):
    await event.direct(pb.NewCode(entrant=event.number(name)))
    return await event.signed_in(club, name)


async def test_a_director_cannot_put_a_stranger_into_a_rated_event(director, ana):
    event = await Event.create(director, rated=True)
    assert await reason(event.direct(pb.AddEntrant(player_name="Ana"))) == "NOT_ENTERED"
    unrated = await Event.create(director)
    await unrated.direct(pb.AddEntrant(player_name="Ana"))
    assert await reason(unrated.direct(TournamentSettings(rated=True))) == "BAD_SETTINGS"


async def test_the_operator_restores_a_director_with_their_club(club, director, ana):
    event = await Event.create(director, ["Bo"])
    await event.direct(pb.SetDirector(player_name="Ana", is_director=True))
    restore = pb.NewCode(director_name="vesna")
    assert await reason(ana.tournaments.direct(event.id, restore)) == "NOT_DIRECTOR"

    operator, new_laptop = await club.client(), await club.client()
    await operator.sign_in(await operator_code(club.store_address, replace=True))
    await new_laptop.sign_in((await operator.tournaments.direct(event.id, restore)).code.code)
    assert (await new_laptop.tournaments.get(event.id)).you_direct
    assert players(await Event.create(new_laptop, ["Bo"])) == players(event)
    assert (await event.log())[-1] == ("Operator", "Gave the director Vesna a new code.")

    await operator_code(club.store_address, replace=True)
    assert await reason(operator.get_player()) == "TOKEN_UNKNOWN"


async def test_a_repeated_request_does_nothing_more(director):
    async with grpc.aio.insecure_channel(director.address) as channel:
        stub, signed = (
            TournamentServiceStub(channel),
            [("authorization", f"Bearer {director.token}")],
        )
        create = pb.CreateTournamentRequest(
            request_id="a", settings=TournamentSettings(director_starts_rounds=True)
        )
        made = [(await stub.CreateTournament(create, metadata=signed)).state for _ in range(2)]
        assert made[0] == made[1]
        event = Event(director, made[0])
        await event.import_roster(roster(["Ana", "Bo"]))

        def direct(request_id, **act):
            request = pb.DirectRequest(request_id=request_id, tournament=event.id, **act)
            return stub.Direct(request, metadata=signed)

        for _ in range(2):
            assert not (await direct("b", start={})).state.rounds[0].begun
        codes = [(await direct(id_, new_code={"entrant": 1})).code.code for id_ in "ccdc"]
        assert codes[0] == codes[1] != codes[2] == codes[3]
