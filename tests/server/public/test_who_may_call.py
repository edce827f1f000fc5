"""Every RPC, through both transports, as everyone who might try it. A new RPC needs a row here."""

from types import SimpleNamespace

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass

from pegboard.client.errors import StatusLost, from_call
from pegboard.engine import Ready, ResignMatch
from pegboard.server.common.policy import SignUp
from pegboard.v1 import tournament_service_pb2 as events
from pegboard.v1.ladder_service_pb2 import LadderSettings
from pegboard.v1.tournament_pb2 import ENTRY_ROSTER, TournamentSettings
from tests.server.kit import play_until, update_where

CALLERS = ("nobody", "stranger", "opponent", "limited", "director", "operator")
"""The opponent plays Ana, in a friendly match and in the director's tournament. `limited` is the
same player, signed in by a director's code."""

OK, NO_TOKEN, LIMITED = "OK", "TOKEN_MISSING", "TOKEN_LIMITED"
NO_SEAT, NOT_IN, NOT_DIRECTOR = "NOT_YOUR_SEAT", "NOT_ENTERED", "NOT_DIRECTOR"

ANYONE = (OK, OK, OK, OK, OK, OK)
ANY_TOKEN = (NO_TOKEN, OK, OK, OK, OK, OK)
PLAYERS = (NO_TOKEN, OK, OK, LIMITED, OK, OK)
ENTRANTS = (NO_TOKEN, NOT_IN, OK, OK, NOT_IN, NOT_IN)
DIRECTORS = (NO_TOKEN, NOT_DIRECTOR, NOT_DIRECTOR, LIMITED, OK, OK)
OPERATOR = (NO_TOKEN, *["NOT_OPERATOR"] * 4, OK)


def rows(scene):
    """In an order in which no row spoils a later one. A name after the RPC's tells rows apart."""
    event, friendly = {"tournament": scene.event}, {"match_id": scene.friendly}
    ladder = {"ladder_id": scene.ladder.id}
    ana = {"player_id": scene.ana.me.id}
    discard = {"discard": {"cards": scene.prompt.discard.cards[:2]}}
    return {
        "SignUp": (lambda who: {"name": f"New {who}"}, ANYONE),
        "SignIn": ({"code": scene.code}, ANYONE),
        "GetPlayer": ({"name": "Ana"}, ANYONE),
        "GetPlayer yourself": ({}, ANY_TOKEN),
        "ListHouseBots": ({}, ANYONE),
        "GetServer": ({}, ANYONE),
        "ScoreHand": ({"hand": ["5H", "5C", "5S", "JD"]}, ANYONE),
        "RankDiscards": ({"cards": ["5H", "5C", "5S", "JD", "AC", "2C"]}, ANYONE),
        "ReviewGame": ({"match_id": scene.finished}, ANYONE),
        "ReviewGame live": (friendly, ("MATCH_NOT_FINISHED",) * 6),
        "GetLeaderboard": ({}, ANYONE),
        "GetRating": (ana, ANYONE),
        "CreateMatch": ({"house_bot": "random"}, PLAYERS),
        "JoinMatch": (friendly, (NO_TOKEN, "SEAT_TAKEN", OK, LIMITED, "SEAT_TAKEN", "SEAT_TAKEN")),
        "JoinMatch without its code": (
            {"match_id": scene.coded},
            (NO_TOKEN, NO_SEAT, NO_SEAT, LIMITED, NO_SEAT, NO_SEAT),
        ),
        "QuickPair": ({}, PLAYERS),
        "Rematch": (
            {"match_id": scene.finished},
            (NO_TOKEN, NO_SEAT, OK, LIMITED, NO_SEAT, NO_SEAT),
        ),
        "GetMatch": (friendly, ANYONE),
        "ListMatches": ({"list": "MATCH_LIST_UNFINISHED", **ana}, ANYONE),
        "GetRecords": (friendly, ANYONE),
        "Play": ({}, ANY_TOKEN),
        "Watch": ({}, ANY_TOKEN),
        "Spectate": (friendly, ANYONE),
        "Act for Ana": (
            {**friendly, "prompt_id": scene.anas_prompt.id, "action": discard},
            (NO_TOKEN, *[NO_SEAT] * 5),
        ),
        "Act": (
            {**friendly, "prompt_id": scene.prompt.id, "action": discard},
            (NO_TOKEN, NO_SEAT, OK, NO_SEAT, NO_SEAT, NO_SEAT),
        ),
        "CreateTournament": ({}, PLAYERS),
        "GetTournament": (event, ANYONE),
        "WatchTournament": (event, ANYONE),
        "GetPairing": ({**event, "pairing_id": 1}, ANYONE),
        "ListTournaments": ({}, ANYONE),
        "GetSeason": ({"season_id": scene.season}, ANYONE),
        "ListActs": (event, ANYONE),
        "Export": ({**event, "kind": "EXPORT_KIND_JSON"}, ANYONE),
        "Export codes": (
            {**event, "kind": "EXPORT_KIND_CODE_SHEET"},
            (*[NOT_DIRECTOR] * 4, OK, OK),
        ),
        "Register": (event, ENTRANTS),
        "ReportScore": ({**event, "pairing_id": 1, "scores": [121, 100]}, ENTRANTS),
        "ImportRoster": ({**event, "data": b"Name\nIva\nMia\n"}, DIRECTORS),
        "ImportCards": (event, (*DIRECTORS[:4], "WRONG_STAGE", "WRONG_STAGE")),
        "CreateConsolation": (event, (*DIRECTORS[:4], "WRONG_STAGE", "WRONG_STAGE")),
        "ListClubs": ({}, PLAYERS),
        "GetClub": ({"club_id": scene.club}, DIRECTORS),
        "ChangeClub": ({"club_id": scene.club, "name": "Muggins"}, DIRECTORS),
        "ParseCards": ({"text": "5H"}, ANYONE),
        "FindPlayers": ({"query": "an"}, ANYONE),
        "GetPresence": (ana, ANYONE),
        "WatchLobby": ({}, ANYONE),
        "GetNews": ({}, ANY_TOKEN),
        "DismissNews": ({}, ANY_TOKEN),
        "Say": (
            {"match_id": scene.finished, "text": "Hi"},
            (NO_TOKEN, NO_SEAT, OK, NO_SEAT, NO_SEAT, NO_SEAT),
        ),
        "GetTalk": ({"match_id": scene.finished}, (NO_TOKEN, NO_SEAT, OK, NO_SEAT, NO_SEAT, OK)),
        "Block": (ana, PLAYERS),
        "ListBlocked": ({}, PLAYERS),
        "CreateLadder": ({"settings": {"name": "Term"}}, PLAYERS),
        "ListLadders": ({}, PLAYERS),
        "GetLadder": ({"ladder": scene.ladder.id}, ANYONE),
        "SubmitBot": (
            {**ladder, "file_name": "bot.py"},
            (NO_TOKEN, NOT_IN, OK, LIMITED, NOT_IN, NOT_IN),
        ),
        "JoinLadder by its id": (
            {"ladder": scene.ladder.id},
            (NO_TOKEN, NOT_IN, OK, LIMITED, OK, OK),
        ),
        "JoinLadder": ({"ladder": scene.ladder.entry_code}, PLAYERS),
        "GetBotVersion": (
            {**ladder, "version_id": scene.version},
            (NO_TOKEN, NOT_DIRECTOR, OK, LIMITED, OK, OK),
        ),
        "ExportLadder": (ladder, DIRECTORS),
        "LeaseBatch": (ladder, DIRECTORS),
        "ReportBatch": ({**ladder, "batch_id": scene.batch, "sides": [{}, {}]}, DIRECTORS),
        "ChangeLadder": ({**ladder, "freeze": True}, DIRECTORS),
        "ListCodes": (event, DIRECTORS),
        "Direct": ({**event, "pause": {"paused": True}}, DIRECTORS),
        "Withdraw": (event, ENTRANTS),
        "ListPlayers": ({}, OPERATOR),
        "ListBackups": ({}, OPERATOR),
        "DownloadBackup": ({}, OPERATOR),
        "RenamePlayer": ({**ana, "name": "Anica"}, OPERATOR),
        "CallOffMatch": (friendly, OPERATOR),
        "BanPlayer": ({**ana, "banned": True}, OPERATOR),
        "RenameAccount": (  # only the case changes, so that they can still name themselves below
            lambda who: {"name": who.upper()},
            (NO_TOKEN, OK, OK, LIMITED, OK, "BAD_REQUEST"),
        ),
        "CreateDeviceCode": ({}, PLAYERS),
        "ListTokens": ({}, PLAYERS),
        "RevokeToken": ({"token_id": "none"}, PLAYERS),
        # The opponent's account is gone by the time that their limited token tries.
        "DeleteAccount": (
            lambda who: {"name": who},
            (NO_TOKEN, OK, OK, "TOKEN_UNKNOWN", OK, "BAD_REQUEST"),
        ),
    }


async def set_the_scene(club):
    ana, opponent, stranger, director = [
        await club.player(name) for name in ("Ana", "opponent", "stranger", "director")
    ]
    hers, his = await club.session(ana), await club.session(opponent)

    async def begin():
        invitation = await ana.challenge("opponent")
        await hers.act(invitation, Ready())
        await play_until(his, lambda update: update.match_id == invitation.match_id and update.view)
        return await update_where(hers, lambda u: u.match_id == invitation.match_id and u.view)

    await hers.act(finished := await begin(), ResignMatch())
    friendly = await begin()

    settings = TournamentSettings(season="Winter", over_the_board=True, entry=ENTRY_ROSTER)
    event = (await director.tournaments.create(settings=settings)).tournament
    for act in (
        events.AddEntrant(player_name="Ana"),
        events.AddEntrant(player_name="opponent"),
        events.Start(),
        events.NewCode(entrant=2),
    ):
        code = (await director.tournaments.direct(event.id, act)).code.code
    await (limited := await club.client()).sign_in(code)

    ladder = await director.ladders.create(LadderSettings(name="Term"))
    await opponent.ladders.join(ladder.entry_code)
    version = await opponent.ladders.submit(ladder.id, {"bot.py": b""})

    clients = None, stranger, opponent, limited, director, await club.operator()
    return SimpleNamespace(
        tokens={who: client and client.token for who, client in zip(CALLERS, clients, strict=True)},
        ana=ana,
        code=code,
        event=event.id,
        club=event.club_id,
        ladder=ladder,
        version=version.id,
        batch=(await director.ladders.lease(ladder.id)).batch.id,
        season=event.season_id,
        finished=finished.match_id,
        friendly=friendly.match_id,
        coded=(await ana.invite_with_code()).match_id,
        anas_prompt=friendly.message.prompt,
        prompt=(await opponent.get_match(friendly.match_id)).message.prompt,
    )


async def attempt(client, method, fields):
    """The outcome, and the response or a stream's first."""
    connection = client._connection
    path = f"/{method.containing_service.full_name}/{method.name}"
    request = GetMessageClass(method.input_type)(**fields)
    codec = {
        "request_serializer": type(request).SerializeToString,
        "response_deserializer": GetMessageClass(method.output_type).FromString,
    }
    try:
        if not method.server_streaming:
            call = connection.channel.unary_unary(path, **codec)
            return OK, await call(request, metadata=connection.headers, timeout=60)
        if method.client_streaming:
            stream = connection.channel.stream_stream(path, **codec)(metadata=connection.headers)
            await stream.write(request)
        else:
            stream = connection.channel.unary_stream(path, **codec)(
                request, metadata=connection.headers
            )
        try:
            return OK, await stream.read()
        finally:
            stream.cancel()
    except grpc.aio.AioRpcError as error:
        if isinstance(refusal := from_call(error, client.address), StatusLost):
            return await attempt(client, method, fields)
        return refusal.reason, None


def cards_shown(response):
    updates = [getattr(response, "update", None)]
    updates += [notice.update for notice in getattr(response, "notices", ())]
    return {card for update in filter(None, updates) for card in update.view.hand}


@pytest.mark.parametrize("transport", ["grpc", "http"])
async def test_every_rpc_as_every_caller(public, transport):
    scene = await set_the_scene(public)
    methods = {m.name: m for each in public.servers[0].services for m in each.descriptor.methods}
    table = rows(scene)
    assert {row.split()[0] for row in table} == set(methods)

    clients = {who: await public.through(transport, token) for who, token in scene.tokens.items()}
    for row, (fields, expected) in table.items():
        outcomes = []
        for who, client in clients.items():
            method = methods[row.split()[0]]
            outcome, response = await attempt(
                client, method, fields(who) if callable(fields) else fields
            )
            outcomes.append(outcome)
            if row in ("GetMatch", "Spectate", "JoinMatch") and response:
                is_own = who == "opponent" and row != "Spectate"
                own = set(scene.prompt.discard.cards) if is_own else set()
                assert cards_shown(response) == own, f"{row} as {who}"
        assert tuple(outcomes) == expected, row


NEVER_NEED_A_TOKEN = {
    "SignUp",
    "SignIn",
    "GetServer",
    "ListHouseBots",
    "ParseCards",
    "ScoreHand",
    "RankDiscards",
}
"""They show nothing of any player, match or tournament."""


@pytest.mark.parametrize("transport", ["grpc", "http"])
@pytest.mark.parametrize("sign_up", [SignUp.CLOSED, SignUp.CODE])
async def test_unless_sign_up_is_open_every_other_rpc_needs_a_token(unopened, sign_up, transport):
    server = await unopened.open_public(sign_up=sign_up)
    nobody = await unopened.through(transport)
    methods = [method for each in server.services for method in each.descriptor.methods]
    let_in = {each.name for each in methods if (await attempt(nobody, each, {}))[0] != NO_TOKEN}
    assert let_in == NEVER_NEED_A_TOKEN
    assert (await nobody.get_server()).is_private


@pytest.mark.parametrize("public_results", [False, True])
async def test_a_closed_server_shows_results_to_any_token_or_by_a_flag(public, public_results):
    scene = await set_the_scene(public)
    await public.close_server(public.servers[0])
    server = await public.open_public(sign_up=SignUp.CLOSED, public_results=public_results)
    methods = {m.name: m for each in server.services for m in each.descriptor.methods}
    client = await public.client(None if public_results else scene.tokens["limited"])

    for row, (fields, expected) in rows(scene).items():
        if expected == ANYONE and row != "SignUp":
            assert (await attempt(client, methods[row.split()[0]], fields))[0] == OK, row
    assert (await client.get_server()).is_private != public_results
