"""Ratings and the leaderboard."""

from collections.abc import AsyncIterator

from pegboard.client.connection import Connection
from pegboard.v1 import rating_service_pb2 as pb
from pegboard.v1.rating_service_pb2_grpc import RatingServiceStub


class Ratings:
    """`Client.ratings`. A `player_id` is by default your own."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._stub = RatingServiceStub(connection.channel)

    async def leaderboard(self, *, bots: bool = False) -> AsyncIterator[pb.RatedPlayer]:
        """The highest first."""
        request = pb.GetLeaderboardRequest(bots=bots)
        async for page in self._connection.pages(self._stub.GetLeaderboard, request):
            for player in page.players:
                yield player

    async def get(self, player_id: str = "") -> pb.RatedPlayer:
        request = pb.GetRatingRequest(player_id=player_id, page_size=1)
        return (await self._connection.call(self._stub.GetRating, request)).player

    async def history(self, player_id: str = "") -> AsyncIterator[pb.RatingChange]:
        """The newest first."""
        request = pb.GetRatingRequest(player_id=player_id)
        async for page in self._connection.pages(self._stub.GetRating, request):
            for change in page.history:
                yield change
