import asyncio
import csv
import io
import json
import re

import openpyxl
import pytest

from pegboard.client import ServerError
from pegboard.engine.record import parse_records, replay
from pegboard.v1 import tournament_service_pb2 as pb
from tests.server.tournaments.kit import Event, play_games

FORMULA, MARKUP, HIDDEN = "=SUM(A1)", '<b>"Bo" & [/b]', 'x;"=1+1'
TITLE = '../<script>"]@Čaj'


@pytest.fixture
async def event(director):
    event = await Event.create(
        director, name=TITLE, rounds=1, over_the_board=True, odd_field="ODD_FIELD_BYE"
    )
    for name in (FORMULA, MARKUP, HIDDEN):
        await event.direct(pb.AddEntrant(name=name))
    await event.direct(pb.Start())
    await event.meet((FORMULA, MARKUP))
    await event.wins(FORMULA, 90)
    return event


async def rows(event, kind, delimiter=","):
    text = await event.export(kind)
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:]), delimiter=delimiter))


async def test_standings_and_results_as_csv(event):
    assert [row[:7] for row in await rows(event, pb.EXPORT_KIND_STANDINGS)][::3] == [
        ["Place", "Name", "Member number", "Game points", "Wins", "Losses", "Spread"],
        ["3", MARKUP, "", "0", "0", "1", "-31"],
    ]
    _, game, bye = await rows(event, pb.EXPORT_KIND_RESULTS)
    assert game[4:12] == [f"'{FORMULA}", MARKUP, "121", "90", f"'{FORMULA}", "played", "3", "31"]
    assert bye[9:12] == ["bye", "2", "10"]


@pytest.mark.parametrize("delimiter", ",;")
async def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(event, delimiter):
    for kind in (pb.EXPORT_KIND_STANDINGS, pb.EXPORT_KIND_RESULTS):
        cells = [cell for row in await rows(event, kind, delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


async def workbook(event):
    exported = await event.director.tournaments.export(event.id, pb.EXPORT_KIND_WORKBOOK)
    return openpyxl.load_workbook(io.BytesIO(exported.data))


async def test_a_workbook_has_numbers_as_numbers_and_names_as_they_are(event):
    book = await workbook(event)
    assert book.sheetnames == ["Standings", "Results"]
    _, first, _, last = book["Standings"].values
    assert first[:7] == (1, FORMULA, None, 3, 1, 0, 31)
    assert last[:7] == (3, MARKUP, None, 0, 0, 1, -31)
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


async def test_too_many_rows_for_a_workbook_are_refused(event, monkeypatch):
    monkeypatch.setattr(
        "pegboard.server.tournaments.views.exports.downloads._MOST_WORKBOOK_ROWS", 3
    )
    with pytest.raises(ServerError, match="Export CSV"):
        await workbook(event)


async def test_a_season_as_csv_and_in_the_workbook(director, event):
    with pytest.raises(ServerError, match="in no season"):
        await event.export(pb.EXPORT_KIND_SEASON)
    for score in (100, 80):
        night = await Event.with_cards(director, 2, rounds=1, season="Winter")
        await night.wins("Bo", score)
    _, bo, _ = await rows(night, pb.EXPORT_KIND_SEASON)
    assert bo == ["1", "Bo", "", "5", "2", "0", "62", "62", "1", "2", "5", "member", "1", "0", "5"]
    assert list((await workbook(night))["Season"].values)[1][:4] == (1, "Bo", None, 5)


async def test_exported_standings_import_as_the_same_players(director, event):
    next_week = await Event.create(director)
    await next_week.import_roster(
        (await event.export(pb.EXPORT_KIND_STANDINGS)).encode(), keep_lines=[2, 3, 4]
    )
    assert next_week.state.entrants[0].player == event.state.entrants[0].player


async def test_json_has_names_as_they_are_and_no_code(event):
    text = await event.export(pb.EXPORT_KIND_JSON)
    assert [each["name"] for each in json.loads(text)["entrants"]] == [FORMULA, MARKUP, HIDDEN]
    assert json.loads(text)["rounds"][0]["pairings"][0]["games"][0]["result"]["scores"] == [121, 90]
    assert event.state.entry_code not in text


async def test_the_sheet_has_every_code_and_no_markup_of_anyones(event):
    sheet = await event.export(pb.EXPORT_KIND_CODE_SHEET, page_url="http://club.example/<i>")
    assert all(code in sheet for code in (await event.codes()).values())
    assert "&lt;b&gt;&quot;Bo&quot; &amp; [/b]" in sheet
    assert not re.search("<(b|i|script)>", sheet)


async def test_a_files_name_is_safe(director, event):
    exported = await director.tournaments.export(event.id, pb.EXPORT_KIND_RESULTS)
    assert re.fullmatch(r"script-čaj-\d{4}-\d\d-\d\d-results.csv", exported.file_name)


async def test_every_games_record_replays(club, director):
    players = [await club.player(name) for name in (FORMULA, MARKUP)]
    event = await Event.online(director, players, name=TITLE, rounds=2, target=61)
    await asyncio.gather(*[play_games(player, 2) for player in players])
    await event.until(lambda event: event.is_finished)
    records = parse_records(await event.export(pb.EXPORT_KIND_RECORDS))
    for record, played in zip(records, event.state.rounds, strict=True):
        assert (record.tags["Event"], set(record.players)) == (TITLE, {FORMULA, MARKUP})
        assert list(replay(record).game.scores) == played.pairings[0].games[0].result.scores
