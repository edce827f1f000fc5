"""The RPCs of analysis_service.proto."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from pegboard.codec import decode_cards, encode_combinations
from pegboard.engine import Card, call, count_hand, total
from pegboard.engine.cards import check_cards
from pegboard.engine.record import Record, RecordError, parse_records
from pegboard.server.doors.rpc import anyone, costs
from pegboard.server.errors import Reason, Refusal, bad_request
from pegboard.server.matches.tables import Tables
from pegboard.server.matches.updates import records_of
from pegboard.server.players.player import Player
from pegboard.v1 import analysis_service_pb2 as pb

T = TypeVar("T")

_MOST_WAITING = 16
# Apart from the house bots' thread, so that no game waits behind a review.
_COACH = ThreadPoolExecutor(1, thread_name_prefix="coach")


class AnalysisService:
    descriptor = pb.DESCRIPTOR.services_by_name["AnalysisService"]

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._room = asyncio.Semaphore(_MOST_WAITING)

    @anyone
    async def score_hand(
        self, _: Player | None, request: pb.ScoreHandRequest
    ) -> pb.ScoreHandResponse:
        hand = decode_cards(request.hand)
        starter = Card(request.starter) if request.starter else None
        check_cards(hand, count=4)
        check_cards([*hand, starter] if starter else hand)
        combinations = count_hand(hand, starter, is_crib=request.is_crib)
        return pb.ScoreHandResponse(
            points=total(combinations),
            combinations=encode_combinations(combinations),
            call=call(combinations),
        )

    @anyone
    @costs("address_analyses_an_hour")
    async def rank_discards(
        self, _: Player | None, request: pb.RankDiscardsRequest
    ) -> pb.RankDiscardsResponse:
        def rank() -> pb.RankDiscardsResponse:
            from pegboard.server.analysis import coach  # NumPy would slow the server's start

            return coach.rank_discards(request)

        return await self._off_the_loop(rank)

    @anyone
    @costs("address_analyses_an_hour")
    async def review_game(
        self, _: Player | None, request: pb.ReviewGameRequest
    ) -> pb.ReviewGameResponse:
        if request.HasField("match_id"):
            record = await self._finished_game(request.match_id, request.game_number)
        elif request.HasField("record"):
            record = await self._off_the_loop(lambda: _one_record(request.record))
        else:
            raise bad_request("game", "Give a match_id or a record.")

        def review() -> pb.ReviewGameResponse:
            from pegboard.server.analysis import coach

            return coach.review(record)

        return await self._off_the_loop(review)

    async def _off_the_loop(self, work: Callable[[], T]) -> T:
        if self._room.locked():
            raise _busy()
        async with self._room:
            return await asyncio.get_running_loop().run_in_executor(_COACH, work)

    async def _finished_game(self, match_id: str, number: int) -> Record:
        records = records_of((await self._tables.read(match_id)).history)
        if not records or not 0 <= number <= len(records):
            raise Refusal(
                Reason.MATCH_NOT_FINISHED,
                f"Only a game that has ended can be reviewed. This match has {len(records)}.",
            )
        return records[number - 1]


def _one_record(text: str) -> Record:
    records = parse_records(text)
    if len(records) != 1:
        raise RecordError(f"The text has {len(records)} games. Give one.")
    return records[0]


def _busy() -> Refusal:
    return Refusal(
        Reason.RATE_LIMITED,
        "The coach has too many questions waiting. Try again in a few seconds.",
        limit="waiting-analyses",
        retry_seconds=5,
    )
