"""A tournament as files."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from google.protobuf.json_format import MessageToJson

from pegboard.engine.record import write_record
from pegboard.server.matches.tables import Tables
from pegboard.server.matches.updates import records_of
from pegboard.server.tournaments import places
from pegboard.server.tournaments.messages import round_message, state_message
from pegboard.server.tournaments.tournament import Tournament

Row = Iterable[str | int]


def file_name(tournament: Tournament, ending: str) -> str:
    """Safe on any system, whatever the tournament is called."""
    day = datetime.fromtimestamp(tournament.created_at, UTC).date().isoformat()
    return "-".join([*re.findall(r"[^\W_]+", tournament.settings.name[:50].lower()), day, ending])


def standings_csv(tournament: Tournament) -> str:
    def rows() -> Iterator[Row]:
        yield (
            *("Place", "Name", "Member number", "Game points", "Wins", "Losses"),
            *("Spread", "Plus spread", "Skunks", "Withdrawn"),
        )
        for place, number, tally in places.standings(tournament):
            entrant = tournament.entrants[number]
            yield (
                *(place, entrant.name, entrant.member_number),
                *(tally.game_points, tally.wins, tally.losses),
                *(tally.spread, tally.plus_spread, tally.skunks, "yes" * entrant.withdrawn),
            )

    return _csv(rows())


def results_csv(tournament: Tournament) -> str:
    def rows() -> Iterator[Row]:
        yield (
            *("Round", "Part", "Table", "Game", "First", "Second", "First score", "Second score"),
            *("Winner", "How", "Winner's game points", "Spread", "Match"),
        )
        target = tournament.settings.target
        for pairing in (pairing for each in tournament.rounds for pairing in each.pairings):
            names = [*[tournament.entrants[number].name for number in pairing.entrants], ""]
            for game in pairing.games:
                if result := game.result:
                    winner = result.winner
                    yield (
                        *(pairing.round.number, _word(pairing.round.kind.name)),
                        *(pairing.table or "", game.number, *names[:2]),
                        *(result.scores or ("", "")),
                        *("" if winner is None else names[winner], _word(result.how.name)),
                        0 if winner is None else result.tally(winner, target).game_points,
                        *(result.spread(target), game.played_in),
                    )

    return _csv(rows())


def as_json(tournament: Tournament) -> str:
    state = state_message(tournament, None, since=len(tournament.log))
    state.rounds.extend([round_message(tournament, r, every_game=True) for r in tournament.rounds])
    text = MessageToJson(
        state,
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
        ensure_ascii=False,
    )
    return f"{text}\n"


async def records(tournament: Tournament, tables: Tables) -> AsyncIterator[str]:
    for pairing in [pairing for each in tournament.rounds for pairing in each.pairings]:
        for game in [game for game in pairing.games if game.played_in]:
            table = tables.get(game.played_in)
            await table.catch_up()
            for record in records_of(table.history) if table.exists else ():  # or it grew too old
                tags = {"Event": tournament.settings.name, "Round": str(pairing.round.number)}
                tags |= {"Table": str(pairing.table), **record.tags}
                yield f"{write_record(replace(record, tags=tags))}\n"


def _csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def _as_text(cell: str | int) -> str | int:
    """A spreadsheet would run text that starts like a formula, even after a semicolon in it."""
    if isinstance(cell, int):
        return cell
    return re.sub(r'(^|;[\s"]*)(?=[=+\-@＝＋－＠])', r"\1'", cell)


def _word(name: str) -> str:
    return name.lower().replace("_", " ")
