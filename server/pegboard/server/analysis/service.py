"""The RPCs of analysis_service.proto."""

from pegboard.codec import decode_cards, encode_combinations
from pegboard.engine import Card, call, count_hand, total
from pegboard.engine.cards import check_cards
from pegboard.server.doors.rpc import anyone
from pegboard.server.players.player import Player
from pegboard.v1 import analysis_service_pb2 as pb


class AnalysisService:
    descriptor = pb.DESCRIPTOR.services_by_name["AnalysisService"]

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
