"""The RPCs of analysis_service.proto."""

import asyncio
from typing import Any

from pegboard.codec import decode_cards, encode_combinations
from pegboard.engine import Card, call, count_hand, parse_cards, total
from pegboard.engine.cards import check_cards
from pegboard.engine.record import Record, write_record
from pegboard.engine.views import finished_games
from pegboard.server.common import processes
from pegboard.server.common.errors import Reason, Refusal, bad_request
from pegboard.server.common.rpc import anyone, asks_coach, costs, spectator
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.matches.streams.updates import record_of
from pegboard.server.players.player import Player
from pegboard.v1 import analysis_service_pb2 as pb


class AnalysisService:
    descriptor = pb.DESCRIPTOR.services_by_name["AnalysisService"]

    def __init__(self, matches: MatchLogs) -> None:
        self._matches = matches
        self._coach = asyncio.Lock()

    @anyone
    async def parse_cards(
        self, _: Player | None, request: pb.ParseCardsRequest
    ) -> pb.ParseCardsResponse:
        return pb.ParseCardsResponse(cards=[card.name for card in parse_cards(request.text)])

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
    @asks_coach
    async def rank_discards(
        self, _: Player | None, request: pb.RankDiscardsRequest
    ) -> pb.RankDiscardsResponse:
        ranked: pb.RankDiscardsResponse = await self._ask_coach("rank_discards", request)
        return ranked

    @spectator
    @costs("address_analyses_an_hour")
    @asks_coach
    async def review_game(
        self, _: Player | None, request: pb.ReviewGameRequest
    ) -> pb.ReviewGameResponse:
        if not request.HasField("match_id") and not request.HasField("record"):
            raise bad_request("game", "Give a match_id or a record.")
        if request.HasField("match_id"):
            game = await self._finished_game(request.match_id, request.game_number)
            request.record = write_record(game)
        reviewed: pb.ReviewGameResponse = await self._ask_coach("review", request)
        return reviewed

    async def _ask_coach(self, function: str, argument: object) -> Any:
        async with self._coach:  # one at a time, so that the pool has room to pair a round
            return await processes.run(f"pegboard.server.analysis.coach:{function}", argument)

    async def _finished_game(self, match_id: str, number: int) -> Record:
        history = (await self._matches.read(match_id)).state
        games = finished_games(history.events)
        if not games or not 0 <= number <= len(games):
            raise Refusal(
                Reason.MATCH_NOT_FINISHED,
                f"Only a game that has ended can be reviewed. This match has {len(games)}.",
            )
        return record_of(history, games[number - 1])
