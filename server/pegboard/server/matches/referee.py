"""Running matches: the players' actions, and all that must happen with no player asking."""

from collections.abc import Awaitable, Callable
from functools import partial

from pegboard.engine import Action
from pegboard.server.common import metrics
from pegboard.server.common.background import Background, Now
from pegboard.server.matches import house
from pegboard.server.matches.match_log import MatchLog, house_to_move
from pegboard.server.matches.state import clocks, entries
from pegboard.server.matches.state.actions import Repeat, judge, seat_for
from pegboard.server.matches.state.history import Change, History
from pegboard.server.matches.tables import Tables
from pegboard.server.players.player import Player
from pegboard.server.store import Store
from pegboard.server.store.heartbeats import ServerHeartbeats

OnEnd = Callable[[History], Awaitable[None]]
"""Work that is owed when a match ends. It is done at least once, so it must be safe to repeat."""


class Referee:
    def __init__(
        self,
        store: Store,
        now: Now,
        background: Background,
        heartbeats: ServerHeartbeats,
    ) -> None:
        self._heartbeats = heartbeats
        self.on_end: list[OnEnd] = []

        def on_due_jobs(table: MatchLog) -> None:
            background.start(self._settle(table), match=table.id)

        self.tables = Tables(
            lambda match_id: MatchLog(match_id, store, now, background, on_due_jobs)
        )

    async def act(self, table: MatchLog, player: Player, prompt_id: str, action: Action) -> int:
        """Returns the number of the first event that the action caused."""

        def decide(history: History, now: float) -> Change:
            change = judge(history, player, prompt_id, action, now)
            if history.match.options.clock:
                seat = seat_for(history, player)
                return clocks.spare_reserve(self._heartbeats, seat, history, now) or change
            return change

        try:
            change = None
            while not change or not change.events:  # a restarted clock goes first, and has none
                change = await table.change(decide)
        except Repeat as repeat:
            return repeat.event_number
        metrics.MOVES.add()
        return change.step.last_event - len(change.events) + 1

    async def run_due_work(self, match_id: str) -> None:
        await self._settle(await self.tables.read(match_id))

    async def _settle(self, table: MatchLog) -> None:
        """Do the next chore. One that changes the match brings this back for any that are left."""
        history = table.history
        if (seat := house_to_move(history.match, history.summary)) is not None:
            player, prompt_id = history.summary.players[seat], history.prompts[seat]
            assert player
            await self.act(table, player, prompt_id, await house.think(history, seat))
        elif not await table.change(partial(clocks.judge_deadline, self._heartbeats)):
            has_ended = table.history.match.result
            await table.tidy()
            if has_ended:
                await self._close(table)

    async def _close(self, table: MatchLog) -> None:
        for owed in self.on_end:
            await owed(table.history)
        await table.pack()


async def call_off(table: MatchLog) -> None:
    """End a match with no winner, unless it has ended."""

    def decide(history: History, now: float) -> Change | None:
        record = entries.new_record(now)
        record.called_off = True
        return None if history.match.result else history.propose(record)

    await table.change(decide)
