"""All that happens in a match with no player asking: house bots, clocks, and what its end owes."""

from collections.abc import Awaitable, Callable
from functools import partial

from pegboard.server.common.background import Now
from pegboard.server.matches import house
from pegboard.server.matches.idle import Abandoning
from pegboard.server.matches.kinds import MATCH
from pegboard.server.matches.match_log import MatchLog, MatchLogs
from pegboard.server.matches.state import clocks
from pegboard.server.matches.state.history import History
from pegboard.server.presence.presence import Presence
from pegboard.server.store import Store
from pegboard.server.store.due import DueJobs
from pegboard.server.store.heartbeats import ServerHeartbeats

OnEnd = Callable[[History], Awaitable[None]]
"""Work that is owed when a match ends. It is done at least once, so it must be safe to repeat."""


class Referee:
    def __init__(
        self,
        store: Store,
        now: Now,
        due_jobs: DueJobs,
        heartbeats: ServerHeartbeats,
        presence: Presence,
        abandoning: Abandoning,
    ) -> None:
        self._store = store
        self._now = now
        self._heartbeats = heartbeats
        self._abandoning = abandoning
        self.on_end: list[OnEnd] = []

        def on_work(log: MatchLog) -> None:
            due_jobs.start(MATCH, log.id, partial(self._do_next, log))

        self.matches = MatchLogs(
            lambda match_id: MatchLog(
                match_id, store, now, heartbeats, presence, abandoning, on_work
            ),
            most_logs=256,
            most_weight=40_000,  # some 40 MB, or four matches of 100 games
        )
        due_jobs.add(MATCH, self._run_due_job)

    async def _run_due_job(self, match_id: str) -> None:
        await self._do_next(await self.matches.read(match_id))

    async def _do_next(self, log: MatchLog) -> None:
        """Do one step. A step that changes the match starts this again for whatever is left."""
        history = log.state
        if (seat := history.summary.house_to_move(history.match)) is not None:
            player, prompt_id = history.summary.players[seat], history.prompts[seat]
            assert player
            await log.act(player, prompt_id, await house.think(history, seat))
            return
        for judge in (partial(clocks.judge_deadline, self._heartbeats), self._abandoning.judge):
            if judge(log.state, self._now()) and await log.change(judge):
                return
        has_ended = log.state.match.result
        await log.update_lists_and_due_time()
        if has_ended:
            for owed in self.on_end:
                await owed(log.state)
            await self._store.pack(log.name, log.head)
