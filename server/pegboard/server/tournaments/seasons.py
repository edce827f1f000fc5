"""Reading a season: the tournaments to which one club gave its name.

Folding every night's log would take too long, so a summary of each is stored beside its log.
"""

import asyncio
from contextlib import suppress
from itertools import chain

from pegboard.server.clubs.clubs import Clubs
from pegboard.server.common.errors import Refusal
from pegboard.server.common.ids import is_id
from pegboard.server.store import Copy, Store, keys, new_entry, packing
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.kinds import SEASON, SUMMARY, TOURNAMENT
from pegboard.server.tournaments.log_pb2 import Summary
from pegboard.server.tournaments.tournament_log import TournamentLog, TournamentLogs
from pegboard.server.tournaments.views.messages import tournament_message
from pegboard.server.tournaments.views.seasons import Night, Season
from pegboard.v1.tournament_pb2 import Tournament

_LAYOUT = 2
"""Raise this when a summary gains anything, or when the standings are counted differently."""
_READ_AT_ONCE = 50


class Seasons:
    def __init__(self, store: Store, tournaments: TournamentLogs, clubs: Clubs) -> None:
        self._clubs = clubs
        self._store = store
        self._tournaments = tournaments

    async def read(self, season_id: str) -> Season | None:
        rows = await self._store.index_page(SEASON.of(season_id)) if is_id(season_id) else []
        ids, found = [tournament_id for tournament_id, _ in reversed(rows)], []
        for start in range(0, len(ids), _READ_AT_ONCE):
            batch = ids[start : start + _READ_AT_ONCE]
            stored = await asyncio.gather(*map(self._stored, batch))
            for tournament_id, summary in zip(batch, stored, strict=True):
                with suppress(Refusal):  # the store has lost the tournament
                    found.append(
                        summary or await self.save(await self._tournaments.read(tournament_id))
                    )
        # A tournament stays in the index when it moves to another season.
        nights = [Night(Tournament.FromString(each.tournament), each) for each in found]
        if nights := [night for night in nights if night.tournament.season_id == season_id]:
            return Season(nights, (await self._clubs.read(nights[0].tournament.club_id)).people)
        return None

    async def save(self, log: TournamentLog) -> Summary:
        tournament, rules = log.state, format_of(log.state)
        summary = Summary(
            layout=_LAYOUT,
            log_length=log.head.length,
            last_entry_id=log.head.id,
            tournament=tournament_message(tournament).SerializeToString(),
            meetings=chain.from_iterable((a - 1, b - 1, net) for a, b, net in rules.meetings()),
        )
        totals = rules.totals()
        for number, entrant in tournament.entrants.items():
            summary.entrants.add(
                player_id=entrant.player.id,
                name=entrant.name,
                member_number=entrant.member_number,
                withdrawn=entrant.withdrawn,
                total=totals.get(number),
                partner_id=entrant.partner.id if entrant.partner else "",
            )
        content = packing.pack([new_entry(summary.SerializeToString())])
        await self._store.put(SUMMARY.of(log.id), Copy(content, is_packed=False, due=None))
        return summary

    async def _stored(self, tournament_id: str) -> Summary | None:
        """None unless the tournament's log still ends where it did when the summary was made."""
        data = await keys.look_up(self._store, SUMMARY.of(tournament_id))
        summary = Summary.FromString(data or b"")
        if summary.layout != _LAYOUT:
            return None
        last = await self._store.read(TOURNAMENT.of(tournament_id), summary.log_length - 1)
        return summary if [entry.id for entry in last] == [summary.last_entry_id] else None
