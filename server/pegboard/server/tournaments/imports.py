"""Importing a director's files: a roster, with its preview, and scorecards."""

import asyncio
from collections.abc import Awaitable, Callable

from pegboard.server.clubs.club import Club
from pegboard.server.clubs.clubs import Clubs
from pegboard.server.clubs.service import member_message
from pegboard.server.common.errors import Reason, Refusal, bad_request, shorten
from pegboard.server.common.language import tr
from pegboard.server.players.names import name_key, name_words
from pegboard.server.players.player import Player
from pegboard.server.tournaments.cards.entering import check_takes_cards, enter_cards
from pegboard.server.tournaments.cards.file import read_cards
from pegboard.server.tournaments.commands import control, entrants
from pegboard.server.tournaments.entering import Entering, Newcomers
from pegboard.server.tournaments.lookups import check_director
from pegboard.server.tournaments.roster_plan import Planned, has_entered, plan_entries
from pegboard.server.tournaments.rosters.columns import Column, check_columns, find_columns
from pegboard.server.tournaments.rosters.lines import Question, Sheet
from pegboard.server.tournaments.rosters.rows import Row, header_and_body, read_rows
from pegboard.server.tournaments.rosters.sheet import SheetReader
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.tournament_log import TournamentLog
from pegboard.server.tournaments.views import notes
from pegboard.v1 import roster_pb2
from pegboard.v1 import tournament_service_pb2 as pb

_COLUMNS = {roster_pb2.RosterColumn.Value(f"ROSTER_COLUMN_{each.name}"): each for each in Column}
_COLUMNS_SHOWN = 30
_LONGEST_SHOWN = 40


class Imports:
    def __init__(
        self, clubs: Clubs, entering: Entering, settle: Callable[[TournamentLog], Awaitable[None]]
    ) -> None:
        self._clubs = clubs
        self._entering = entering
        self._settle = settle
        self._sheets = SheetReader()

    async def roster(
        self, log: TournamentLog, caller: Player, request: pb.ImportRosterRequest
    ) -> pb.ImportRosterResponse:
        check_director(log.state, caller)
        if request.dry_run:
            return pb.ImportRosterResponse(preview=await self._preview(log.state, request))
        try:
            sheet = await self._sheets.read(request.data, request.encoding, request.sheet)
            rows = await asyncio.to_thread(_rows_in, sheet, request, roster_pb2.RosterPreview())
            found = await self._entering.from_rows(
                log.state, caller, rows, request.who_is, set(request.keep_lines)
            )
        except Question as question:
            raise question.refusal(request.file_name) from None
        return await self._enter(log, caller, found)

    async def cards(
        self, log: TournamentLog, caller: Player, request: pb.ImportCardsRequest
    ) -> pb.ImportCardsResponse:
        check_director(log.state, caller)
        check_takes_cards(log.state)
        response = pb.ImportCardsResponse()
        try:
            sheet = await self._sheets.read(request.data, request.encoding, request.sheet)
            rows = await asyncio.to_thread(read_cards, sheet.lines)
            if not log.state.entrants:
                found = await self._entering.from_rows(log.state, caller, [e.who for e in rows], {})
                response.notes.extend((await self._enter(log, caller, found)).notes)
            club = await self._clubs.read(log.state.club_id)
            for who, card in rows:
                card.entrant = _entrant_for(log.state, club, who).number
            if not log.state.has_started:
                await log.direct(control.start, caller)
                await self._settle(log)
            await log.direct(lambda t: enter_cards(t, [card for _, card in rows]), caller)
        except Question as question:
            raise question.refusal(request.file_name, Reason.BAD_SCORECARD) from None
        except Refusal as refusal:
            if refusal.reason is not Reason.BAD_SCORECARD:
                raise
            lines = {str(card.entrant): who.line.number for who, card in rows}
            at_its_line = Question(refusal.sentence, lines[refusal.facts["entrant"]])
            raise at_its_line.refusal(request.file_name, Reason.BAD_SCORECARD) from None
        response.cards = len(rows)
        return response

    async def _enter(
        self, log: TournamentLog, caller: Player, found: Newcomers
    ) -> pb.ImportRosterResponse:
        entry = await log.direct(lambda latest: entrants.enter(latest, found.entrants), caller)
        tournament, response = log.state, pb.ImportRosterResponse(notes=found.notes)
        for new in entry.entered.entrants if entry else ():
            response.entered.append(tournament.by_player[new.player.id].number)
        if already := (listed := len(found.entrants)) - len(response.entered):
            response.notes.append(
                tr("{already} of the {listed} had entered already.", already=already, listed=listed)
            )
        response.notes.extend(notes.after(tournament, entry) if entry else ())
        return response

    async def _preview(
        self, tournament: Tournament, request: pb.ImportRosterRequest
    ) -> roster_pb2.RosterPreview:
        preview, sheet, rows = roster_pb2.RosterPreview(), Sheet([]), []
        try:
            sheet = await self._sheets.read(request.data, request.encoding, request.sheet)
            preview.sheet, preview.sheets[:] = sheet.name, sheet.all_names
            rows = await asyncio.to_thread(_rows_in, sheet, request, preview)
        except Question as question:
            place = tr("Line {line}: ", line=question.line) if question.line else ""
            preview.question = f"{place}{question}"
            preview.sheets.extend(question.sheets)
            for encoding, sample in question.encodings.items():
                preview.encodings.add(encoding=encoding, sample=sample)
        club = await self._clubs.read(tournament.club_id)
        planned = plan_entries(tournament, club, rows, request.who_is, set(request.keep_lines))
        by_line = {each.row.line.number: each for each in planned}
        for number, cells in sheet.lines:
            shown = [shorten(cell, _LONGEST_SHOWN) for cell in cells[:_COLUMNS_SHOWN]]
            line = preview.lines.add(
                line=number, cells=shown, kind=roster_pb2.ROSTER_LINE_KIND_LEFT_OUT
            )
            if number in by_line:
                _describe(line, by_line[number], tournament, club)
        return preview


def _rows_in(
    sheet: Sheet, request: pb.ImportRosterRequest, preview: roster_pb2.RosterPreview
) -> list[Row]:
    """The preview gets the columns, even if they raise a `Question`."""
    width = max(len(line.cells) for line in sheet.lines)
    if not all(0 < n <= width and column in _COLUMNS for n, column in request.columns.items()):
        raise bad_request("columns", tr("The file has columns 1 to {width}.", width=width))
    preview.columns.extend([roster_pb2.ROSTER_COLUMN_IGNORED] * width)
    header, body = header_and_body(sheet.lines, set(request.skip_lines))
    if not body:
        raise Question(tr("The file has no players. Put one on each line, and save it."))
    columns = find_columns(
        header, body, {n - 1: _COLUMNS[each] for n, each in request.columns.items()}
    )
    for n, column in columns.items():
        preview.columns[n] = roster_pb2.RosterColumn.Value(f"ROSTER_COLUMN_{column.name}")
    check_columns(columns)
    return read_rows(header, body, columns, set(request.keep_lines))


def _describe(
    line: roster_pb2.RosterLine, planned: Planned, tournament: Tournament, club: Club
) -> None:
    row, doubt = planned.row, planned.doubt
    line.name, line.member_number, line.partner = row.name, row.number, row.partner
    line.question, line.can_be_kept = row.doubt, row.can_be_kept
    if doubt and not row.doubt:
        line.question, line.name_in_doubt = doubt.question, doubt.name
        line.candidates.extend(member_message(club.people, each) for each in doubt.candidates)
    if line.question:
        line.kind = roster_pb2.ROSTER_LINE_KIND_IN_DOUBT
    elif has_entered(tournament, planned.members):
        line.kind = roster_pb2.ROSTER_LINE_KIND_ENTERED
    elif all(member.id in club.members for member in planned.members):
        line.kind = roster_pb2.ROSTER_LINE_KIND_MEMBER
    else:
        line.kind = roster_pb2.ROSTER_LINE_KIND_NEW


def _entrant_for(tournament: Tournament, club: Club, row: Row) -> Entrant:
    """By the name in the tournament, by any name in the club, or else without accents."""
    everyone, members = tournament.entrants.values(), club.people.called(row.name)
    found = (
        [each for each in everyone if name_key(each.name) == name_key(row.name)]
        or [tournament.by_player[each.id] for each in members if each.id in tournament.by_player]
        or [each for each in everyone if name_words(each.name) == name_words(row.name)]
    )
    if row.number:
        found = [each for each in found if each.member_number in ("", row.number)]
    if len(found) > 1:
        names = ", ".join(each.name for each in found)
        raise Question(
            tr("Which is this: {names}? Give that name, or a member number.", names=names),
            row.line.number,
        )
    if not found:
        raise Question(
            tr("No entrant is {name}. Check the spelling, or add them.", name=row.name),
            row.line.number,
        )
    return found[0]
