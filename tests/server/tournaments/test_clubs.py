"""A club from week to week: who is who, merging, sharing it, and its season."""

import asyncio
import random

import pytest

from pegboard.client import Client
from pegboard.v1 import club_service_pb2 as clubs
from pegboard.v1 import roster_pb2
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import Scorecard
from tests.processes import ServerProcess
from tests.server.kit import refusal
from tests.server.tournaments.kit import Event


async def members(director, club_id=""):
    club = await director.clubs.get(club_id)
    return {each.label: each for each in club.members if not each.merged_into}


async def season(client, event):
    return (await client.tournaments.season(event.state.tournament.season_id)).standings


async def test_somebody_who_joined_by_phone_is_a_question_when_a_roster_has_them(club, director):
    phone, first = await club.player("Ana H"), await Event.create(director)
    await phone.tournaments.register(first.state.entry_code)
    second = await Event.create(director)
    asked = await refusal(second.import_roster(b"Ana Horvat"))
    assert (asked.reason, asked.facts["known_as"]) == ("MEMBER_IN_DOUBT", "Ana H")

    await second.import_roster(b"Ana Horvat", who_is={"Ana Horvat": asked.facts["member_id"]})
    assert (await phone.tournaments.get(second.id)).your_entrant == second.number("Ana Horvat")
    assert await second.codes() == {}  # the account is still her own
    await (await Event.create(director)).import_roster(b"Ana Horvat")
    assert list(await members(director)) == ["Ana Horvat"]


async def test_a_merge_mends_past_nights_and_can_be_undone(club, director):
    first = await Event.with_cards(director, ["Ana Horvat", "Bo"], season="Winter", rounds=1)
    await first.wins("Ana Horvat")
    slip, phone = await first.signed_in(club, "Ana Horvat"), await club.player("Ana H")
    second = await Event.create(director, ["Bo"], season="Winter", rounds=1, over_the_board=True)
    await phone.tournaments.register(second.state.entry_code)
    await second.direct(pb.Start())
    await second.wins("Ana H", 60)

    known = await members(director)
    assert known["Ana H"].may_be == [known["Ana Horvat"].id]
    merge = clubs.MergeMembers(member_id=known["Ana H"].id, into_id=known["Ana Horvat"].id)
    await director.clubs.change(merge)
    assert [(e.name, e.season_points) for e in await season(director, first)] == [
        ("Ana Horvat", 5),
        ("Bo", 0),
    ]

    third = await Event.create(director)
    await third.direct(pb.EnterMembers(member_ids=[known["Ana Horvat"].id]))
    for device in (slip, phone):
        assert (await device.tournaments.get(third.id)).your_entrant == 1
        assert third.id in [each.id async for each in device.tournaments.all(mine=True)]

    await director.clubs.change(clubs.MergeMembers(member_id=known["Ana H"].id))
    assert len(await season(director, first)) == 3
    assert (await slip.tournaments.get(third.id)).your_entrant == 0


async def test_a_member_who_was_listed_twice_plays_with_the_slip_that_she_uses(club, director):
    first = await Event.create(director, ["Margret Thomson"])
    phone = await first.signed_in(club, "Margret Thomson")
    await Event.create(director, ["Margaret Thompson"])
    misspelt, right = (await members(director)).values()
    await director.clubs.change(clubs.MergeMembers(member_id=misspelt.id, into_id=right.id))

    third = await Event.create(director, ["Margaret Thompson"])
    (entrant,) = third.state.entrants
    assert (entrant.name, entrant.player.id) == ("Margaret Thompson", (await phone.get_player()).id)


async def test_no_namesake_has_the_plain_name_and_a_bare_one_is_a_question(director):
    event = await Event.create(director)
    await event.direct(pb.AddEntrant(name="John Smith", member_number="106"))
    await event.direct(pb.AddEntrant(name="John Smith", member_number="107"))
    assert event.names([1, 2]) == ["John Smith (1)", "John Smith (2)"]

    later = await Event.create(director)
    assert "John Smith (1) #106" in str(await refusal(later.import_roster(b"John Smith")))
    await later.import_roster(b"John Smith (2)")
    second = (await members(director))["John Smith (2)"].id
    await director.clubs.change(clubs.EditMember(member_id=second, name="John Smith of Leeds"))
    assert (await event.look()).names([1, 2]) == ["John Smith", "John Smith of Leeds"]


async def test_a_helper_shares_the_club_until_they_are_removed(club, director):
    helper, stranger = await club.player("Helper"), await club.player("Stranger")
    first = await Event.create(director, 2, season="Winter")
    await first.direct(pb.SetDirector(player_name="Helper", is_director=True))
    club_id = first.state.tournament.club_id
    assert [each.id for each in await helper.clubs.all()] == [helper.me.id, club_id]
    assert (await refusal(stranger.tournaments.create(club_id=club_id))).reason == "NOT_DIRECTOR"

    second = Event(
        helper,
        await helper.tournaments.create(settings=first.state.tournament.settings, club_id=club_id),
    )
    await second.import_roster(b"Ana\nBo")
    assert await second.codes() == await first.codes()
    assert second.state.tournament.season_id == first.state.tournament.season_id

    await director.clubs.change(clubs.SetClubDirector(player_name="Helper", is_director=False))
    for call in (helper.clubs.get(club_id), helper.tournaments.codes(first.id), second.codes()):
        assert (await refusal(call)).reason == "NOT_DIRECTOR"
    assert (await director.tournaments.get(second.id)).you_direct


async def test_a_removed_helper_loses_the_codes_of_a_finished_night_too(club, director):
    helper, event = await club.player("Helper"), await Event.create(director, 2)
    await event.direct(pb.SetDirector(player_name="Helper", is_director=True))
    await event.direct(pb.Finish())
    assert await helper.tournaments.codes(event.id)
    await director.clubs.change(clubs.SetClubDirector(player_name="Helper", is_director=False))
    assert (await refusal(helper.tournaments.codes(event.id))).reason == "NOT_DIRECTOR"


async def test_two_members_cannot_have_one_number(director):
    for name, number in [("Ana", "101"), ("Bo", "102")]:
        await director.clubs.change(clubs.AddMember(name=name, member_number=number))
    for change in (
        clubs.AddMember(name="Cy", member_number="0101"),
        clubs.EditMember(member_id=(await members(director))["Bo"].id, member_number="101"),
    ):
        assert "Ana has the member number 101" in str(await refusal(director.clubs.change(change)))


async def test_a_bot_cannot_be_merged_with_a_person(director):
    await director.clubs.change(clubs.AddMember(name="Ana"))
    await (await Event.create(director, for_bots=True)).direct(pb.AddEntrant(name="Robot"))
    known = await members(director)
    merge = clubs.MergeMembers(member_id=known["Robot"].id, into_id=known["Ana"].id)
    assert "cannot be merged" in str(await refusal(director.clubs.change(merge)))


async def test_a_dry_run_shows_every_line_and_changes_nothing(director):
    event = await Event.create(director, ["Ana Horvat"])
    await director.clubs.change(clubs.AddMember(name="Tom Walsh"))
    file = b"When,Who\n18:02,Ana Horvat\n18:05,Tom Walsh\n18:07,Mei Tanaka\n18:09,mei@example.org\n"

    async def preview(**answers):
        return (
            await director.tournaments.import_roster(event.id, file, dry_run=True, **answers)
        ).preview

    assert "Which column" in (await preview()).question
    answers = {"columns": {2: roster_pb2.ROSTER_COLUMN_NAME}, "skip_lines": [1]}
    kinds = [
        roster_pb2.RosterLineKind.Name(line.kind)[17:] for line in (await preview(**answers)).lines
    ]
    assert kinds == ["LEFT_OUT", "ENTERED", "MEMBER", "NEW", "IN_DOUBT"]
    assert (await refusal(event.import_roster(file, **answers))).facts == {"line": "5"}
    assert list(await members(director)) == ["Ana Horvat", "Tom Walsh"]
    assert len((await event.import_roster(file, **answers | {"skip_lines": [1, 5]})).entered) == 2


async def test_doubles_are_one_entrant_with_two_slips_and_two_lines_in_the_season(club, director):
    event = await Event.create(director, over_the_board=True, rounds=1, season="Pairs")
    await event.import_roster(b"Name,Partner\nAna,Bo\nBo,Ana\nCy,Di\n")
    assert event.names([1, 2]) == ["Ana & Bo", "Cy & Di"]
    await event.direct(pb.Start())
    assert (await (await event.signed_in(club, "Di")).tournaments.get(event.id)).your_entrant == 2
    await event.wins("Cy & Di")
    assert [(e.place, e.name) for e in await season(director, event)][:2] == [(1, "Cy"), (1, "Di")]

    for roster, cause in [(b"Ana,Bo\nBo,Cy", "cannot be a pair"), (b"Ana,Bo\nCy,", "no partner")]:
        other = await Event.create(director, over_the_board=True)
        assert cause in str(await refusal(other.import_roster(b"Name,Partner\n" + roster)))
    online = await Event.create(director)
    assert "real cards" in str(await refusal(online.import_roster(b"Name,Partner\nAna,Bo")))


async def test_a_director_hears_croatian_if_they_ask(director, monkeypatch):
    event = await Event.with_cards(director, 2)
    connection, headers = type(director._connection), director._connection.headers
    monkeypatch.setattr(connection, "headers", (*headers, ("accept-language", "hr-HR, en")))
    assert "partija ne završava s 121-121" in str(
        await refusal(event.enter("Ana", scores=[121, 121]))
    )
    assert (await event.log())[0][1] == "Turnir je otvoren."


def play_a_night(state, chance):
    """Each entrant's spreads, in the order of their games."""
    spreads = {each.number: [] for each in state.entrants}
    for pairing in (p for each in state.rounds for p in each.pairings if p.table):
        spread = chance.randint(1, 45) * chance.choice([1, -1])
        for number, own in zip(pairing.entrants, (spread, -spread), strict=True):
            spreads[number] += [own] * (number != pairing.extra_for)
    return spreads


@pytest.mark.slow
async def test_a_season_of_36_weeks_equals_a_recount(tmp_path):
    chance, recount = random.Random(36), {}
    people = {n: [f"{name} Kos", str(100 + n)] for n, name in enumerate("ABCDEFGHIJK")}
    people |= {20: ["John Smith", "206"], 21: ["John Smith", "207"]}
    people |= {30: ["Gwen Ito", "guest"], 31: ["Hugo Paz", "guest"]}
    with ServerProcess(tmp_path) as server:
        async with (
            Client(server.address, patience=None) as director,
            Client(server.address) as phone,
        ):
            await director.sign_up("Director")
            await phone.sign_up("D K")
            for week in range(36):
                people[30][1] = "guest" if week < 12 else "230"  # a guest joins
                people[2][0] = "C Kos" if week < 20 else "C Marić"  # a new surname
                here = [n for n in people if chance.random() < 0.85 or (n, week) == (3, 5)]
                by_phone = [3] * (week == 5)
                event = await Event.create(
                    director, (), "grass-roots", season="2026", entry="ENTRY_CODE"
                )
                listed = [n for n in here if n not in by_phone]
                status = {True: "Guest", False: "Member"}
                rows = [",".join([*people[n], status[people[n][1] == "guest"]]) for n in listed]
                await event.import_roster("\n".join(["Name,ACC number,Status", *rows]).encode())
                for _ in by_phone:
                    await phone.tournaments.register(event.state.entry_code)
                await event.direct(pb.Start())
                for n, (number, spreads) in zip(
                    listed + by_phone, play_a_night(event.state, chance).items(), strict=True
                ):
                    points = sum(2 + (spread > 30) for spread in spreads if spread > 0)
                    card = points, sum(spread > 0 for spread in spreads), sum(spreads)
                    recount.setdefault(n, []).append((week, *card))
                    totals = dict(zip(("game_points", "wins", "spread"), card, strict=True))
                    entering = event.direct(
                        pb.EnterCards(cards=[Scorecard(entrant=number, **totals)])
                    )
                    if (week, number) == (17, 6):
                        entering = asyncio.ensure_future(entering)
                        await asyncio.sleep(0.002)
                        server.kill()
                        await asyncio.to_thread(server.start)
                    await entering
                assert event.is_finished and not event.state.card_problems
                if week == 30:
                    known = await members(director)
                    await director.clubs.change(
                        clubs.MergeMembers(member_id=known["D K"].id, into_id=known["D Kos"].id)
                    )
            table, known = await season(director, event), await members(director)

    def line(n):
        cards = recount[n]
        quarters = [
            sum(p for week, p, _, _ in cards if p >= 12 and week // 9 == q) for q in range(4)
        ]
        return (
            sum(quarters),
            sum(c[2] for c in cards),
            sum(c[3] for c in cards),
            quarters,
            len(cards),
        )

    numbers = {each.id: each.member_number or "guest" for each in known.values()}
    assert [
        (
            numbers[e.player_id],
            e.season_points,
            e.tally.wins,
            e.tally.spread,
            e.quarter_points,
            e.tournaments,
        )
        for e in table
    ] == [(people[n][1], *line(n)) for n in sorted(people, key=line, reverse=True)]
    assert [e.name for e in table if not e.member_place] == ["Hugo Paz"]
    assert "C Marić" in known
