"""Sending an export, in pieces that any client takes."""

import asyncio
from collections.abc import AsyncIterator

from pegboard.server.errors import bad_request
from pegboard.server.matches.tables import Tables
from pegboard.server.players.player import Player
from pegboard.server.tournaments import exports
from pegboard.server.tournaments.code_sheet import code_sheet
from pegboard.server.tournaments.lookups import check_director
from pegboard.server.tournaments.registry import Registry
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1 import tournament_service_pb2 as pb

_PIECE = 256 * 1024
_FILES = {
    pb.EXPORT_KIND_STANDINGS: ("standings.csv", "text/csv"),
    pb.EXPORT_KIND_RESULTS: ("results.csv", "text/csv"),
    pb.EXPORT_KIND_JSON: ("all.json", "application/json"),
    pb.EXPORT_KIND_RECORDS: ("games.crib", "text/plain"),
    pb.EXPORT_KIND_CODE_SHEET: ("codes.html", "text/html"),
}


class Downloads:
    def __init__(self, tables: Tables, registry: Registry) -> None:
        self._tables = tables
        self._registry = registry

    async def pieces(
        self, tournament: Tournament, caller: Player | None, request: pb.ExportRequest
    ) -> AsyncIterator[pb.ExportResponse]:
        if request.kind not in _FILES:
            raise bad_request("kind", "Choose standings, results, JSON, records or the code sheet.")
        if request.kind == pb.EXPORT_KIND_CODE_SHEET:
            check_director(tournament, caller)
        ending, content_type = _FILES[request.kind]
        piece = pb.ExportResponse(
            file_name=exports.file_name(tournament, ending),
            content_type=f"{content_type}; charset=utf-8",
        )
        unsent = bytearray()
        async for text in self._texts(tournament, request):
            unsent += text.encode()
            while len(unsent) > _PIECE:
                piece.data = bytes(unsent[:_PIECE])
                del unsent[:_PIECE]
                yield piece
                piece = pb.ExportResponse()
        piece.data = bytes(unsent)
        yield piece

    async def _texts(self, tournament: Tournament, request: pb.ExportRequest) -> AsyncIterator[str]:
        match request.kind:
            case pb.EXPORT_KIND_STANDINGS:
                yield exports.standings_csv(tournament)
            case pb.EXPORT_KIND_RESULTS:
                yield exports.results_csv(tournament)
            case pb.EXPORT_KIND_JSON:
                yield exports.as_json(tournament)
            case pb.EXPORT_KIND_RECORDS:
                async for record in exports.records(tournament, self._tables):
                    yield record
            case pb.EXPORT_KIND_CODE_SHEET:
                name, codes = tournament.settings.name, await self._registry.codes(tournament)
                yield await asyncio.to_thread(
                    code_sheet, name, tournament.id, codes, request.page_url
                )
