"""The calls that a client can make."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from typing import Self
from weakref import WeakSet

from pegboard.client.accounts import Account, Operator
from pegboard.client.clubs import Clubs
from pegboard.client.coach import Coach
from pegboard.client.connection import Connection, new_request_id
from pegboard.client.fairness import Pledges
from pegboard.client.ladders import Ladders
from pegboard.client.ratings import Ratings
from pegboard.client.session import Session
from pegboard.client.social import Social
from pegboard.client.spectating import spectate
from pegboard.client.tournaments import Tournaments
from pegboard.client.trust import CaFile
from pegboard.client.update import MatchUpdate
from pegboard.codec import encode_options
from pegboard.engine import MatchOptions
from pegboard.engine.record import Record, parse_records
from pegboard.v1 import match_pb2, player_pb2
from pegboard.v1 import match_service_pb2 as matches
from pegboard.v1 import player_service_pb2 as players
from pegboard.v1.match_service_pb2_grpc import MatchServiceStub
from pegboard.v1.news_pb2 import News
from pegboard.v1.player_service_pb2_grpc import PlayerServiceStub

_USUAL = MatchOptions()


class Client:
    """One player's connection to one server. Enter it with `async with`.

    Once the server has answered, calls and streams wait out an outage or a rate limit of up to
    `patience` seconds, or with None for ever. Calls raise `ServerError` and `NoServer`.

    `grpcs://` and `https://` addresses use TLS. `ca_file`, or else SSL_CERT_FILE, names the
    certificates to trust in place of the system's.
    """

    def __init__(
        self,
        address: str = "localhost",
        token: str | None = None,
        *,
        patience: float | None = 120,
        ca_file: CaFile = None,
    ) -> None:
        self._connection = Connection(address, token, patience, ca_file)
        self._call = self._connection.call
        self._players = PlayerServiceStub(self._connection.channel)
        self._matches = MatchServiceStub(self._connection.channel)
        self.account = Account(self._connection)
        self.operator = Operator(self._connection)
        self.coach = Coach(self._connection)
        self.ratings = Ratings(self._connection)
        self.social = Social(self._connection)
        self.clubs = Clubs(self._connection)
        self.ladders = Ladders(self._connection)
        self.tournaments = Tournaments(self._connection)
        self._sessions: WeakSet[Session] = WeakSet()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._connection.channel.close()

    @property
    def address(self) -> str:
        return self._connection.address

    @property
    def token(self) -> str | None:
        """Keep it, to come back as the same player."""
        return self._connection.token

    @token.setter
    def token(self, token: str | None) -> None:
        self._connection.token = token

    async def sign_up(
        self, name: str, *, is_bot: bool = False, sign_up_code: str = ""
    ) -> player_pb2.Player:
        """Become a new player, whose token this client uses from now on."""
        request = players.SignUpRequest(
            name=name, is_bot=is_bot, request_id=new_request_id(), sign_up_code=sign_up_code
        )
        response = await self._call(self._players.SignUp, request, signed=False)
        self.token = response.token
        return response.player

    async def sign_in(self, code: str) -> player_pb2.Player:
        """Become the player whose sign-in code or device code this is."""
        request = players.SignInRequest(code=code, request_id=new_request_id())
        response = await self._call(self._players.SignIn, request, signed=False)
        self.token = response.token
        return response.player

    async def get_player(self, name: str | None = None) -> player_pb2.Player:
        """With no name, yourself."""
        request = (
            players.GetPlayerRequest() if name is None else players.GetPlayerRequest(name=name)
        )
        return (await self._call(self._players.GetPlayer, request)).player

    async def get_server(self) -> players.GetServerResponse:
        return await self._call(self._players.GetServer, players.GetServerRequest(), signed=False)

    async def house_bots(self) -> list[player_pb2.Player]:
        """From the weakest to the strongest."""
        request = players.ListHouseBotsRequest()
        return list((await self._call(self._players.ListHouseBots, request)).players)

    async def challenge(
        self,
        name: str,
        options: MatchOptions = _USUAL,
        *,
        rated: bool = False,
        seed: str | None = None,
    ) -> MatchUpdate:
        """Invite a player or a house bot by name. With a `seed`, the deals follow from it alone."""
        request = matches.CreateMatchRequest(player_name=name, rated=rated, seed=seed)
        return await self._create(request, options)

    async def invite_anyone(
        self, options: MatchOptions = _USUAL, *, rated: bool = False
    ) -> MatchUpdate:
        """Put an invitation in the lobby."""
        request = matches.CreateMatchRequest(anyone=matches.Anyone(), rated=rated)
        return await self._create(request, options)

    async def invite_with_code(
        self, options: MatchOptions = _USUAL, *, rated: bool = False
    ) -> MatchUpdate:
        """The update's `join_code` is what to give your friend."""
        request = matches.CreateMatchRequest(with_code=matches.WithCode(), rated=rated)
        return await self._create(request, options)

    async def join(self, match_id: str) -> MatchUpdate:
        """Take the empty seat of a match in the lobby."""
        request = matches.JoinMatchRequest(match_id=match_id)
        return self._seated((await self._call(self._matches.JoinMatch, request)).update)

    async def join_with_code(self, join_code: str) -> MatchUpdate:
        request = matches.JoinMatchRequest(join_code=join_code)
        return self._seated((await self._call(self._matches.JoinMatch, request)).update)

    async def quick_pair(
        self, options: MatchOptions = _USUAL, *, rated: bool = False
    ) -> MatchUpdate:
        """Sit down with whoever is waiting for the same options, or wait for the next to ask."""
        request = matches.QuickPairRequest(
            request_id=new_request_id(), options=encode_options(options), rated=rated
        )
        return self._seated((await self._call(self._matches.QuickPair, request)).update)

    async def rematch(self, match_id: str) -> MatchUpdate:
        request = matches.RematchRequest(match_id=match_id)
        return self._seated((await self._call(self._matches.Rematch, request)).update)

    async def get_match(self, match_id: str, *, with_events: bool = False) -> MatchUpdate:
        request = matches.GetMatchRequest(match_id=match_id, with_events=with_events)
        return MatchUpdate.of((await self._call(self._matches.GetMatch, request)).update)

    async def records(self, match_id: str) -> list[Record]:
        """The match's finished games, with every card."""
        request = matches.GetRecordsRequest(match_id=match_id)
        response = await self._call(self._matches.GetRecords, request)
        return [record for text in response.records for record in parse_records(text)]

    def lobby(self) -> AsyncIterator[match_pb2.Match]:
        """Invitations that anyone may join. Each list has the newest first."""
        return self._list(matches.MATCH_LIST_LOBBY)

    def watchable(self) -> AsyncIterator[match_pb2.Match]:
        """Everybody's matches that are being played, which anyone may watch."""
        return self._list(matches.MATCH_LIST_WATCHABLE)

    def unfinished(self, player_id: str = "") -> AsyncIterator[match_pb2.Match]:
        """A player's invitations and matches under way. By default, your own."""
        return self._list(matches.MATCH_LIST_UNFINISHED, player_id)

    def history(self, player_id: str = "") -> AsyncIterator[match_pb2.Match]:
        """A player's finished matches. By default, your own."""
        return self._list(matches.MATCH_LIST_HISTORY, player_id)

    def play(
        self,
        *,
        resume: Iterable[str] = (),
        pledges: Pledges | None = None,
        on_connection: Callable[[bool], object] | None = None,
        on_news: Callable[[News], object] | None = None,
    ) -> Session:
        """Your stream. It opens with each of your unfinished matches as it stands.

        The matches whose ids are in `resume` come with every event since their start. To check a
        match's deals across runs of your program, give a mapping that you save as `pledges`.
        `on_connection` hears False when the connection is lost, and True when it is back.
        `on_news` hears your news, at the start and after each change.
        """
        session = Session(
            self._connection, resume, {} if pledges is None else pledges, on_connection, on_news
        )
        self._sessions.add(session)
        return session

    def spectate(
        self, match_id: str, *, from_start: bool = False
    ) -> AsyncGenerator[MatchUpdate, None]:
        """A match's updates until it ends. Raises `UnfairDeal` after a game that shows one."""
        return spectate(self._connection, match_id, from_start=from_start)

    async def _create(
        self, request: matches.CreateMatchRequest, options: MatchOptions
    ) -> MatchUpdate:
        request.request_id = new_request_id()
        request.options.CopyFrom(encode_options(options))
        return self._seated((await self._call(self._matches.CreateMatch, request)).update)

    def _seated(self, message: match_pb2.Update) -> MatchUpdate:
        for session in self._sessions:  # so that one that is reconnecting cannot miss the match
            session._expect(message.match.id)
        return MatchUpdate.of(message)

    async def _list(
        self, kind: matches.MatchList.ValueType, player_id: str = ""
    ) -> AsyncIterator[match_pb2.Match]:
        request = matches.ListMatchesRequest(list=kind, player_id=player_id)
        async for page in self._connection.pages(self._matches.ListMatches, request):
            for match in page.matches:
                yield match
