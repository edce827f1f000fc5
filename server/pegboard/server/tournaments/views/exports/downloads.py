"""Sending an export, in pieces that are within any client's limit on a message."""

import asyncio
import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice

from pegboard.server.common.errors import bad_request
from pegboard.server.common.language import tr
from pegboard.server.common.spreadsheets import as_csv, as_workbook
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.players.player import Player
from pegboard.server.tournaments.cards.entering import check_takes_cards
from pegboard.server.tournaments.entrant_codes import EntrantCodes
from pegboard.server.tournaments.formats import is_finished
from pegboard.server.tournaments.lookups import check_director, may_direct, wrong_stage
from pegboard.server.tournaments.seasons import Seasons
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views.exports import archives, sheets
from pegboard.server.tournaments.views.exports.code_sheet import code_sheet
from pegboard.server.tournaments.views.exports.scorecards import scorecards
from pegboard.v1 import tournament_service_pb2 as pb

_PIECE = 256 * 1024
_MOST_WORKBOOK_ROWS = 10_000  # a workbook is built in memory, with an object for each cell
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FILES = {
    pb.EXPORT_KIND_STANDINGS: ("standings.csv", "text/csv"),
    pb.EXPORT_KIND_RESULTS: ("results.csv", "text/csv"),
    pb.EXPORT_KIND_SCORECARDS: ("scorecards.html", "text/html"),
    pb.EXPORT_KIND_PLACES: ("places.csv", "text/csv"),
    pb.EXPORT_KIND_SEASON: ("season.csv", "text/csv"),
    pb.EXPORT_KIND_WORKBOOK: ("workbook.xlsx", _XLSX),
    pb.EXPORT_KIND_JSON: ("all.json", "application/json"),
    pb.EXPORT_KIND_RECORDS: ("games.crib", "text/plain"),
    pb.EXPORT_KIND_CODE_SHEET: ("codes.html", "text/html"),
}


class Downloads:
    def __init__(self, seasons: Seasons, matches: MatchLogs, entrant_codes: EntrantCodes) -> None:
        self._seasons = seasons
        self._matches = matches
        self._entrant_codes = entrant_codes

    async def pieces(
        self, tournament: Tournament, caller: Player | None, request: pb.ExportRequest
    ) -> AsyncIterator[pb.ExportResponse]:
        if request.kind not in _FILES:
            raise bad_request("kind", tr("The kind of file is missing, or not known here."))
        if request.kind == pb.EXPORT_KIND_CODE_SHEET:
            check_director(tournament, caller)
        ending, content_type = _FILES[request.kind]
        piece = pb.ExportResponse(
            file_name=_file_name(tournament, request, ending),
            content_type=content_type + "; charset=utf-8" * (content_type != _XLSX),
        )
        unsent = bytearray()
        async for part in self._parts(
            tournament, request, for_director=may_direct(tournament, caller)
        ):
            unsent += part.encode() if isinstance(part, str) else part
            while len(unsent) > _PIECE:
                piece.data = bytes(unsent[:_PIECE])
                del unsent[:_PIECE]
                yield piece
                piece = pb.ExportResponse()
        piece.data = bytes(unsent)
        yield piece

    async def _parts(
        self, tournament: Tournament, request: pb.ExportRequest, *, for_director: bool
    ) -> AsyncIterator[str | bytes]:
        match request.kind:
            case pb.EXPORT_KIND_STANDINGS:
                yield as_csv(sheets.standings(tournament, for_director=for_director))
            case pb.EXPORT_KIND_RESULTS:
                yield as_csv(sheets.results(tournament))
            case pb.EXPORT_KIND_PLACES:
                if not is_finished(tournament):
                    raise wrong_stage(
                        tr("There are final places once the tournament has finished.")
                    )
                yield as_csv(sheets.places(tournament))
            case pb.EXPORT_KIND_SCORECARDS:
                check_takes_cards(tournament)
                if not tournament.rounds:
                    raise wrong_stage(tr("Start the tournament first."))
                yield scorecards(tournament)
            case pb.EXPORT_KIND_SEASON:
                if not (season := await self._seasons.read(tournament.season_id)):
                    raise bad_request("kind", tr("It is in no season. Name one in its settings."))
                yield as_csv(sheets.season(season, for_director=for_director))
            case pb.EXPORT_KIND_WORKBOOK:
                yield await self._workbook(tournament, for_director=for_director)
            case pb.EXPORT_KIND_JSON:
                yield archives.as_json(tournament, for_director=for_director)
            case pb.EXPORT_KIND_RECORDS:
                async for record in archives.records(tournament, self._matches):
                    yield record
            case pb.EXPORT_KIND_CODE_SHEET:
                codes = await self._entrant_codes.codes(tournament)
                yield await asyncio.to_thread(
                    code_sheet, tournament.settings.name, tournament.id, codes, request.page_url
                )

    async def _workbook(self, tournament: Tournament, *, for_director: bool) -> bytes:
        rows = {
            "Standings": sheets.standings(tournament, for_director=for_director),
            "Results": sheets.results(tournament),
        }
        if season := await self._seasons.read(tournament.season_id):
            rows["Season"] = sheets.season(season, for_director=for_director)
        if is_finished(tournament) and tournament.seeds:
            rows["Final places"] = sheets.places(tournament)
        book = {title: list(islice(each, _MOST_WORKBOOK_ROWS + 1)) for title, each in rows.items()}
        if max(map(len, book.values())) > _MOST_WORKBOOK_ROWS:
            raise bad_request(
                "kind",
                tr(
                    "A workbook's sheet has up to {most_workbook_rows} rows. Export CSV.",
                    most_workbook_rows=_MOST_WORKBOOK_ROWS,
                ),
            )
        return await asyncio.to_thread(as_workbook, book)


def _file_name(tournament: Tournament, request: pb.ExportRequest, ending: str) -> str:
    """Safe on any system, whatever the tournament is called."""
    zone = None
    if request.HasField("utc_offset_minutes"):
        if abs(request.utc_offset_minutes) >= 24 * 60:
            raise bad_request("utc_offset_minutes", tr("No time zone is a day or more from UTC."))
        zone = timezone(timedelta(minutes=request.utc_offset_minutes))
    played_at = tournament.settings.starts_at or tournament.created_at
    day = datetime.fromtimestamp(played_at, UTC).astimezone(zone).date().isoformat()
    return "-".join([*re.findall(r"[^\W_]+", tournament.settings.name[:50].lower()), day, ending])
