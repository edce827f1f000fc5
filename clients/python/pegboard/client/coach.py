"""A server's analysis. `pegboard.bots.analysis` gives the same with no server."""

from collections.abc import Iterable

from pegboard.client.connection import Connection
from pegboard.codec import encode_cards
from pegboard.engine import Card
from pegboard.v1 import analysis_service_pb2 as pb
from pegboard.v1.analysis_service_pb2_grpc import AnalysisServiceStub


class Coach:
    """`Client.coach`."""

    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self._stub = AnalysisServiceStub(connection.channel)

    async def rank_discards(
        self,
        cards: Iterable[Card],
        *,
        is_dealer: bool,
        my_score: int = 0,
        opponent_score: int = 0,
        target: int = 121,
        skunk_points: int = 2,
    ) -> list[pb.DiscardValue]:
        """The fifteen ways to lay away, the best first."""
        request = pb.RankDiscardsRequest(
            cards=encode_cards(cards),
            is_dealer=is_dealer,
            my_score=my_score,
            opponent_score=opponent_score,
            target=target,
            skunk_points=skunk_points,
        )
        return list((await self._call(self._stub.RankDiscards, request)).discards)

    async def review(
        self, match_id: str, game_number: int = 0, *, skunk_points: int | None = None
    ) -> pb.ReviewGameResponse:
        """By default, the last game that has ended, judged for what it paid for a skunk."""
        request = pb.ReviewGameRequest(
            match_id=match_id, game_number=game_number, skunk_points=skunk_points
        )
        return await self._call(self._stub.ReviewGame, request)
