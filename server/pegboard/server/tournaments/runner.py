"""Keeping tournaments going: pairing each round, starting its games and taking in their results."""

import asyncio
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar
from weakref import WeakKeyDictionary

from pegboard.server.common import processes
from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.matches.state.history import History
from pegboard.server.tournaments.club_link import ClubLink
from pegboard.server.tournaments.commands import entrants, results
from pegboard.server.tournaments.follow_ups import FollowUps
from pegboard.server.tournaments.formats import is_finished, next_round, pairing
from pegboard.server.tournaments.formats.format import Plan
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.seasons import Seasons
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.tournament_log import TournamentLog, TournamentLogs

T = TypeVar("T")

RECHECK_SECONDS = 15
"""How often a round's matches are all read, in case a failover lost one or its result."""

_AT_ONCE = 100
_PAIRED_IN_PROCESS = 100


@dataclass
class _Progress:
    """What this process has done for one tournament. Forgetting it only means doing it again."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_waiting: bool = False
    """Whether a call of `settle` has been started, and has not yet got the lock."""
    published: str | None = None
    follow_ups_done: int = 0
    entrants_in_club: int = 0
    games: dict[tuple[int, int, int], bool] = field(default_factory=dict)
    """The games whose matches have been checked, and whether the clocks were paused then."""
    recheck_at: float = 0


class Runner:
    def __init__(
        self,
        tournaments: TournamentLogs,
        online_games: OnlineGames,
        follow_ups: FollowUps,
        club_link: ClubLink,
        seasons: Seasons,
        background: Background,
        now: Now,
    ) -> None:
        self._tournaments = tournaments
        self._online_games = online_games
        self._follow_ups = follow_ups
        self._club_link = club_link
        self._seasons = seasons
        self._background = background
        self._now = now
        self._progress: WeakKeyDictionary[Tournament, _Progress] = WeakKeyDictionary()

    async def take_result(self, history: History) -> None:
        """This is called for every match that ends, in a tournament or not."""
        summary = history.summary
        if not (tournament_id := summary.invitation.fixture.tournament_id):
            return
        try:
            log = await self._tournaments.find(tournament_id)
        except Refusal as refusal:
            if refusal.reason is not Reason.TOURNAMENT_NOT_FOUND:
                raise
            return
        if await log.record(lambda tournament: results.from_matches(tournament, [summary])):
            progress = self._progress_of(log)
            if not progress.is_waiting:  # one call of `settle` serves a burst of results
                progress.is_waiting = True
                self._background.start(self.settle(log))

    async def run_due_work(self, tournament_id: str) -> None:
        await self.settle(await self._tournaments.find(tournament_id))

    async def settle(self, log: TournamentLog) -> None:
        """Do all that the tournament's log now calls for."""
        async with self._progress_of(log).lock:
            while True:
                progress = self._progress_of(log)
                progress.is_waiting = False
                if (count := len(log.state.entrants)) > progress.entrants_in_club:
                    await self._club_link.after_entries(log)
                    progress.entrants_in_club = count
                await self._advance(log)
                head, tournament = log.head, log.state
                await self._run_follow_ups(tournament, progress)
                if tournament.season_id and is_finished(tournament):
                    await self._seasons.save(log)
                is_playing = await self._run_games(log, progress)
                due = progress.recheck_at if is_playing else _start_time(tournament)
                if await log.set_due(head, due):
                    return
                if log.head == head:
                    await log.read()  # another process has added to it
                elif progress.is_waiting:
                    return  # another call is waiting for the lock, and will do the rest

    async def _advance(self, log: TournamentLog) -> None:
        # This returns only when there is nothing left to do, so that the log may stop being due.
        while True:
            if plan := next_round(log.state):
                await self._pair_round(log, plan)
            elif entrants.forfeit_the_rest(log.state):
                await log.record(entrants.forfeit_the_rest)
            elif self._start_on_time(log.state):
                await log.record(self._start_on_time)
            elif _begin(log.state):
                await log.record(_begin)
            else:
                return

    def _start_on_time(self, tournament: Tournament) -> TournamentEntry | None:
        starts_at = _start_time(tournament)
        return TournamentEntry(started=True) if starts_at and starts_at <= self._now() else None

    async def _pair_round(self, log: TournamentLog, plan: Plan) -> None:
        """The pairs are thrown away if the tournament changes while they are being found."""
        head, pairs = log.head, await _pair(plan.to_pair)

        def decide(_: Tournament) -> TournamentEntry | None:
            if log.head != head:
                return None
            return TournamentEntry(paired=plan.make_round(pairs))

        await log.record(decide)

    async def _run_follow_ups(self, tournament: Tournament, progress: _Progress) -> None:
        if progress.published != (season_id := tournament.season_id):
            await self._follow_ups.publish(tournament)
            progress.published = season_id
        follow_ups = tournament.follow_ups[progress.follow_ups_done :]
        await _in_batches(self._follow_ups.run(tournament, follow_up) for follow_up in follow_ups)
        progress.follow_ups_done += len(follow_ups)

    async def _run_games(self, log: TournamentLog, progress: _Progress) -> bool:
        """Returns whether any are under way."""
        tournament, is_paused = log.state, log.state.is_paused
        if not 0 < progress.recheck_at - self._now() <= RECHECK_SECONDS:  # or the clock went back
            progress.games.clear()
            progress.recheck_at = self._now() + RECHECK_SECONDS
        online = tournament.online_games(tournament.current_pairings)
        games = {(p.id, game.number, game.revision): (p, game) for p, game in online}
        unseen = [key for key in games if progress.games.get(key) != is_paused]
        found = await _in_batches(
            self._online_games.keep_running(tournament, *games[key]) for key in unseen
        )
        if tournament.is_paused == is_paused:
            progress.games.update(dict.fromkeys(unseen, is_paused))
        if ended := list(filter(None, found)):
            await log.record(lambda latest: results.from_matches(latest, ended))
        return bool(games)

    def _progress_of(self, log: TournamentLog) -> _Progress:
        return self._progress.setdefault(log.state, _Progress())


def _start_time(tournament: Tournament) -> float | None:
    """With fewer than two entrants, it waits for the second."""
    can_start = not (tournament.has_started or tournament.was_ended or tournament.is_paused)
    return tournament.settings.starts_at if can_start and len(tournament.active) > 1 else None


def _begin(tournament: Tournament) -> TournamentEntry | None:
    """Begin a round that is waiting for a director, if the settings no longer ask for that."""
    is_waiting = tournament.latest and not tournament.latest.begun and not tournament.was_ended
    if is_waiting and not tournament.settings.director_starts_rounds:
        return TournamentEntry(begun=True)
    return None


async def _pair(field: pairing.Field) -> list[pairing.Pair]:
    if len(field.entrants) <= _PAIRED_IN_PROCESS:
        return await asyncio.to_thread(pairing.pair, field)
    # The matching holds Python's lock while it works, so even a thread would hold up every game.
    pairs: list[pairing.Pair] = await processes.run(f"{pairing.__name__}:pair", field)
    return pairs


async def _in_batches(work: Iterable[Awaitable[T]]) -> list[T]:
    results: list[T] = []
    remaining = iter(work)
    while batch := list(islice(remaining, _AT_ONCE)):
        results += await asyncio.gather(*batch)
    return results
