"""A tournament in full, for programs: as JSON, and as the records of its games."""

from collections.abc import AsyncIterator
from dataclasses import replace

from google.protobuf.json_format import MessageToJson

from pegboard.engine.record import write_record
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.matches.streams.updates import records_of
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views.messages import overview, round_message, state_message


def as_json(tournament: Tournament, *, for_director: bool) -> str:
    """Even a director's file has no entry code that the public lacks, since files are passed on."""
    state = state_message(tournament, None, since=tournament.version)
    del state.entrants[:]
    state.entrants.extend(overview(tournament, for_director=for_director).entrants)
    state.rounds.extend([round_message(tournament, r, every_game=True) for r in tournament.rounds])
    text = MessageToJson(
        state,
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
        ensure_ascii=False,
    )
    return f"{text}\n"


async def records(tournament: Tournament, matches: MatchLogs) -> AsyncIterator[str]:
    for pairing in [pairing for each in tournament.rounds for pairing in each.pairings]:
        for game in [game for game in pairing.games if game.played_in]:
            log = matches.get(game.played_in)
            await log.catch_up()
            for record in records_of(log.state) if log.exists else ():  # old matches are deleted
                tags = {"Event": tournament.settings.name, "Round": str(pairing.round.number)}
                tags |= {"Table": str(pairing.table), **record.tags}
                yield f"{write_record(replace(record, tags=tags))}\n"
