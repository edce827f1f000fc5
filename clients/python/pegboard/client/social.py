"""Who is here, what has happened, and table talk."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing

from pegboard.client.connection import Connection, new_request_id
from pegboard.v1 import social_service_pb2 as pb
from pegboard.v1.match_pb2 import Match
from pegboard.v1.news_pb2 import News, NewsItem
from pegboard.v1.player_pb2 import Player
from pegboard.v1.social_service_pb2_grpc import SocialServiceStub


class Social:
    """`Client.social`. social_service.proto says what each call does."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._call = connection, connection.call
        self._stub = SocialServiceStub(connection.channel)

    async def find(self, query: str = "", *, bots_only: bool = False) -> list[pb.Presence]:
        """By part of a name. With none, those who are online."""
        request = pb.FindPlayersRequest(query=query, bots_only=bots_only)
        return list((await self._call(self._stub.FindPlayers, request)).players)

    async def is_online(self, player_id: str) -> bool:
        request = pb.GetPresenceRequest(player_id=player_id)
        return (await self._call(self._stub.GetPresence, request)).presence.online

    async def watch_lobby(self) -> AsyncGenerator[list[Match], None]:
        """Now and after each change, through any number of lost connections."""
        stream = self._connection.watch(self._stub.WatchLobby, pb.WatchLobbyRequest())
        async with aclosing(stream):
            async for response in stream:
                if response.HasField("lobby"):
                    yield list(response.lobby.matches)

    async def news(self) -> News:
        return (await self._call(self._stub.GetNews, pb.GetNewsRequest())).news

    async def dismiss(self, items: Iterable[NewsItem]) -> None:
        await self._call(self._stub.DismissNews, pb.DismissNewsRequest(ids=[i.id for i in items]))

    async def say(
        self, match_id: str, text: str = "", *, phrase: pb.Phrase.ValueType = pb.PHRASE_UNSPECIFIED
    ) -> None:
        request = pb.SayRequest(
            request_id=new_request_id(), match_id=match_id, text=text, phrase=phrase
        )
        await self._call(self._stub.Say, request)

    async def talk(self, match_id: str) -> list[pb.Remark]:
        return list(
            (await self._call(self._stub.GetTalk, pb.GetTalkRequest(match_id=match_id))).remarks
        )

    async def block(self, player_id: str, *, blocked: bool = True) -> None:
        await self._call(self._stub.Block, pb.BlockRequest(player_id=player_id, blocked=blocked))

    async def blocked(self) -> list[Player]:
        return list((await self._call(self._stub.ListBlocked, pb.ListBlockedRequest())).players)
