"""A player's news: adding the matches that ended without them, and reading it all."""

from contextlib import suppress

from pegboard.engine import Ending
from pegboard.engine.seats import SEATS
from pegboard.server.common.errors import Refusal
from pegboard.server.matches.list_reader import ListReader
from pegboard.server.matches.state.history import History
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import Player
from pegboard.server.presence.inboxes import ANNOUNCED, ENDED, RENAMED, TALK, Inboxes, id_of
from pegboard.v1 import news_pb2 as pb


class News:
    def __init__(self, inboxes: Inboxes, accounts: Accounts, lists: ListReader) -> None:
        self._inboxes, self._accounts, self._lists = inboxes, accounts, lists

    async def note_end(self, history: History) -> None:
        summary = history.summary
        assert summary.result
        if summary.result.ending in (Ending.PEGGED_OUT, Ending.RESIGNED):
            return
        is_fixture = summary.invitation.HasField("fixture")
        for seat, player in zip(SEATS, summary.players, strict=True):
            is_sender = seat == 0 and not summary.invitation.rematch_of
            was_waiting = (is_sender or summary.randomness[seat] is not None) and not is_fixture
            cares = (summary.has_started or was_waiting) and seat is not summary.declined_by
            if player and cares and not player.is_bot and await self._accounts.read(player.id):
                await self._inboxes.add(player.id, ENDED, summary.id)

    async def of(self, caller: Player) -> pb.News:
        """A token for one tournament gets only that tournament's."""
        news = pb.News(you=(await self._accounts.as_named_now(caller)).message())
        for stored, time in await self._inboxes.read(caller.id):
            item = pb.NewsItem(id=id_of(stored, time))
            item.time.FromMilliseconds(round(time * 1000))
            with suppress(Refusal):  # the match has been deleted since
                await self._fill_in(item, caller, stored)
            if item.WhichOneof("kind"):
                news.items.append(item)
        return news

    async def _fill_in(self, item: pb.NewsItem, caller: Player, stored: str) -> None:
        kind, _, about = stored.partition(" ")
        if kind == RENAMED:
            item.renamed = True
        elif kind == ANNOUNCED:
            tournament_id, text = about.split(" ", 1)
            if caller.only_in in ("", tournament_id):
                item.announcement.tournament_id, item.announcement.text = tournament_id, text
        elif kind in (TALK, ENDED):
            summary = await self._lists.summary(about)
            if summary.seat_of(caller) is None:
                return
            if kind == TALK:
                item.talk_in = about
            else:
                item.ended.CopyFrom(summary.message)
