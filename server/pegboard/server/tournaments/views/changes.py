"""What a stream sends as a tournament changes: a new state, or only the difference."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from pegboard.server.players.player import Player
from pegboard.server.tournaments.formats import format_of, is_finished
from pegboard.server.tournaments.lookups import may_direct, own_entry
from pegboard.server.tournaments.standings import Standing
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views import messages
from pegboard.v1 import tournament_service_pb2 as pb

# These kinds of entry touch only the entrants and pairings that they name. None is for results.
_SMALL_KINDS = {None, "reported", "entered", "paused", "announced", "code_issued"}


@dataclass(frozen=True, eq=False)
class _Snapshot:
    """What is kept of a state that has been sent. All the streams that sent it share one."""

    version: int
    has_begun: bool
    standings: list[Standing[int]]


class Watcher:
    def __init__(self, viewer: Player | None, *, send_changes: bool) -> None:
        self._viewer = viewer
        self._send_changes = send_changes
        self._tournament: Tournament | None = None
        self._sent: _Snapshot | None = None
        self._own_entry: object = None

    def update(self, tournament: Tournament) -> pb.WatchTournamentResponse | None:
        """None if nothing has changed since the last one."""
        # After the store has lost entries, the tournament is a new object and is sent afresh.
        sent = self._sent if tournament is self._tournament else None
        if sent and sent.version == tournament.version:
            return None
        entry_before, self._own_entry = self._own_entry, own_entry(tournament, self._viewer)
        self._tournament, self._sent = tournament, _snapshot(tournament)
        if self._send_changes and sent and self._own_entry is entry_before:
            is_director = may_direct(tournament, self._viewer)
            if change := _change(tournament, sent, for_director=is_director):
                return pb.WatchTournamentResponse(change=change)
        state = messages.state_message(tournament, self._viewer, sent.version if sent else 0)
        return pb.WatchTournamentResponse(state=state)


@messages.once_per_change
def _snapshot(tournament: Tournament) -> _Snapshot:
    has_begun = bool(tournament.latest and tournament.latest.begun)
    return _Snapshot(tournament.version, has_begun, messages.standings(tournament))


@messages.once_per_change
def _change(
    tournament: Tournament, sent: _Snapshot, *, for_director: bool
) -> pb.TournamentChange | None:
    """None if more has changed than this message can say."""
    entries, now = tournament.log[sent.version :], _snapshot(tournament)
    if any(entry.updates for entry in entries):  # the standings have the names too
        return None
    if now.has_begun != sent.has_begun or {e.WhichOneof("kind") for e in entries} - _SMALL_KINDS:
        return None
    if tournament.cards:  # any result can change what the cross-check finds
        return None
    entrants, pairings = set[int](), set[int]()
    for entry in entries:
        entered = [tournament.by_player[new.player.id].number for new in entry.entered.entrants]
        entrants.update(entered)
        pairings.update([each.pairing_id for each in entry.results], [entry.reported.pairing_id])
    return pb.TournamentChange(
        tournament=messages.tournament_message(tournament),
        winners=format_of(tournament).winners() if is_finished(tournament) else (),
        final_places=messages.final_places(tournament),
        entrants=messages.entrant_messages(tournament, sorted(entrants), for_director=for_director),
        pairings=[
            messages.pairing_message(tournament, tournament.pairings[id_], every_game=False)
            for id_ in sorted(pairings - {0})
        ],
        standings=_standings_parts(tournament, sent.standings, now.standings),
    )


def _standings_parts(
    tournament: Tournament, old: list[Standing[int]], new: list[Standing[int]]
) -> Iterator[pb.StandingsPart]:
    """One result moves two players, and the lines between their old and new places in blocks."""
    index_of = {line.who: index for index, line in enumerate(old)}

    def move(index: int) -> tuple[int, int] | None:
        """How far a line's index and its place have moved. None if the line itself is new."""
        line, before = new[index], index_of.get(new[index].who)
        if before is None or old[before].tally != line.tally:
            return None
        return index - before, line.place - old[before].place

    for moved, group in groupby(range(len(new)), move):
        block = list(group)
        if moved:
            start = block[0] - moved[0]
            yield pb.StandingsPart(start=start, count=len(block), place_change=moved[1])
        else:
            for index in block:
                yield pb.StandingsPart(line=messages.entrant_standing(tournament, new[index]))
