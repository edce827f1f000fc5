"""The matches in which a tournament's online games are played."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from pegboard.engine import Seat
from pegboard.engine.seats import SEATS
from pegboard.server.common.errors import Refusal
from pegboard.server.matches.lists import read_summary
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.log_pb2 import Fixture, Invitation
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.history import Change, History
from pegboard.server.matches.state.summary import Summary
from pegboard.server.store import Store
from pegboard.server.tournaments.rounds import Game, Pairing
from pegboard.server.tournaments.tournament import Tournament


class OnlineGames:
    def __init__(self, store: Store, matches: MatchLogs, invitations: Invitations) -> None:
        self._store = store
        self._matches = matches
        self._invitations = invitations

    async def keep_running(
        self, tournament: Tournament, pairing: Pairing, game: Game
    ) -> Summary | None:
        """Make the game's match, or pause or resume it. Returns the match if it has ended."""
        is_off = pairing.is_decided or pairing.over_the_board or tournament.was_ended
        if is_off or game.result or not tournament.stands(pairing):  # since the caller looked
            return None
        match_id, is_paused = tournament.match_id(pairing, game), tournament.is_paused
        summary = await read_summary(self._store, match_id)
        if summary is None:
            # A command during that read may have called it off, which changes the game's match id.
            if not is_paused and match_id == tournament.match_id(pairing, game):
                await self._invitations.send(match_id, self._invitation(tournament, pairing, game))
        elif summary.result:
            return summary
        elif summary.is_paused != is_paused:
            await self._pause(match_id, tournament.settings.wait_seconds, paused=is_paused)
        return None

    async def started(
        self, tournament: Tournament, games: Iterable[tuple[Pairing, Game]]
    ) -> list[Summary]:
        """The matches of these games that have begun."""
        matches = [tournament.match_id(pairing, game) for pairing, game in games]
        found = await asyncio.gather(*[read_summary(self._store, each) for each in matches])
        return [summary for summary in found if summary and summary.has_started]

    async def call_off(self, match_id: str) -> None:
        with suppress(Refusal):  # it was never made
            await self._matches.get(match_id).call_off()

    async def _pause(self, match_id: str, wait: float, *, paused: bool) -> None:
        def decide(history: History, now: float) -> Change | None:
            if history.match.result or history.summary.is_paused == paused:
                return None
            record = entries.new_record(now)
            if paused:
                record.clocks_paused = True
            else:
                record.clocks_resumed = round(wait * 1000)
            return history.propose(record)

        await (await self._matches.read(match_id)).change(decide)

    def _invitation(self, tournament: Tournament, pairing: Pairing, game: Game) -> Invitation:
        settings, seed = tournament.settings, None
        first, second = (tournament.entrants[number].player for number in pairing.entrants)
        dealer = _first_dealer(pairing, game, one_at_a_time=not settings.for_bots)
        if settings.duplicate and not pairing.round.is_bracket:
            # The cards go by seat, so the second game of a pair swaps the players and nothing else.
            deals = f"deals:{pairing.id}:{(game.number - 1) // 2}"
            seed = sha256(tournament.secret + deals.encode()).hexdigest()
            first, second = (second, first) if dealer is Seat.SECOND else (first, second)
            dealer = Seat.FIRST
        invitation = self._invitations.draft(
            settings.game_options(dealer, in_bracket=pairing.round.is_bracket),
            first,
            second,
            lasts=settings.wait_seconds,
            seed=seed,
            rated=settings.rated,
        )
        fixture = Fixture(
            tournament_id=tournament.id,
            tournament_name=settings.name,
            round=pairing.round.number,
            table=pairing.table,
            pairing_id=pairing.id,
            game=game.number,
            key=tournament.game_key(pairing, game),
            revision=game.revision,
        )
        invitation.fixture.CopyFrom(fixture)
        return invitation


def _first_dealer(pairing: Pairing, game: Game, *, one_at_a_time: bool) -> Seat:
    """They take turns, except that in a bracket the loser of a game deals first in the next."""
    before = pairing.games[game.number - 2].result if game.number > 1 else None
    if pairing.round.is_bracket and one_at_a_time and before and before.winner is not None:
        return SEATS[before.winner].other
    return SEATS[(game.number - 1) % 2]
