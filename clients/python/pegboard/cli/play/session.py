"""Signing in, finding a match, playing it and any rematches, and leaving."""

import asyncio
import shutil
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import typer

from pegboard.cli.connecting import connect, identities_on, sign_in
from pegboard.cli.output import command_line, say, say_unbroken
from pegboard.cli.play.asking import Asker, Left, Resigned
from pegboard.cli.play.company import Company
from pegboard.cli.play.feed import MatchFeed
from pegboard.cli.play.following import next_game
from pegboard.cli.play.keyboard import Keyboard
from pegboard.cli.play.match import TerminalMatch
from pegboard.cli.play.seating import Following, How, Seating
from pegboard.cli.tournament.current import remember
from pegboard.cli.words import word
from pegboard.cli.words.results import word_tally
from pegboard.client import Client, ClientError, MatchUpdate, Session
from pegboard.engine import Decline, Stage
from pegboard.v1.player_pb2 import Player

_WITHDRAWING_SECONDS = 3


async def play_session(
    server: str | None,
    name: str | None,
    find_seat: Callable[[Client, Player], Awaitable[Seating | Following]],
) -> None:
    async with connect(server, patience=None) as client:
        me = await sign_in(client, server, name)
        player = _PlaySession(client, server, me, is_named=bool(name))
        seating = await find_seat(client, me)
        if isinstance(seating, Following):
            await player.follow(seating.tournament_id)
        elif tournament_id := seating.update.message.match.tournament.tournament_id:
            if await player.sit(Seating(seating.update, How.JOINED)):
                await player.follow(tournament_id)
        else:
            while await player.sit(seating):
                seating = Seating(await client.rematch(seating.update.match_id), How.OFFERED)
    if player.was_dealt_unfairly:
        raise typer.Exit(1)


@dataclass
class _PlaySession:
    client: Client
    server: str | None
    me: Player
    is_named: bool
    keyboard: Keyboard = field(default_factory=Keyboard)
    wins: tuple[int, int] = (0, 0)
    """By seat, which a rematch keeps."""
    was_dealt_unfairly: bool = False

    async def follow(self, tournament_id: str) -> None:
        """Play each of its games as it comes."""
        if self.server:
            remember(self.server, (await self.client.get_server()).server_id, tournament_id)
        try:
            while call := await next_game(self.client, self.keyboard, tournament_id):
                if not await self.sit(Seating(call, How.JOINED)):
                    return
        except Left:
            say(word("tournament.left"))
            self._suggest("play", *self._name_flag)
        else:
            say(word("tournament.standings"))
            self._suggest("tournament", "standings")

    async def sit(self, seating: Seating) -> bool:
        """Play that match. Returns whether the player wants another."""
        feed = MatchFeed(seating.update)
        company = Company(self.client, feed)
        asker = Asker(self.keyboard, feed, company)
        pledges = (await identities_on(self.client, self.server)).pledges(self.me.name)
        # Matches that ended while the player was away are resumed too, to check their deals.
        resume = {seating.update.match_id, *pledges}
        async with self.client.play(
            resume=resume,
            pledges=pledges,
            on_connection=feed.on_connection,
            on_news=company.on_news,
        ) as session:
            gathering = asyncio.create_task(feed.gather(session, pledges))
            following = asyncio.create_task(company.follow())
            try:
                self._greet(seating)
                await TerminalMatch(session, feed, asker, seating.how).play()
                return feed.is_fixture or await self._offer_rematch(session, feed, asker)
            except (Left, Resigned):
                return False
            finally:
                gathering.cancel()
                following.cancel()
                self.was_dealt_unfairly |= feed.unfair is not None
                await self._leave_match(session, feed.latest, seating.how, asker)

    def _greet(self, seating: Seating) -> None:
        update = seating.update
        if (game := update.message.match.tournament).round:
            place = {"name": game.tournament_name, "round": game.round, "table": game.table}
            say("\n" + word("tournament.table", **place), "bold underline")
        if update.stage is Stage.PLAYING and seating.how is not How.OFFERED:
            say(word("seat.resumed"))
        if seating.how is How.JOINED and not all(update.names):
            say(word("seat.your_own", name=self.me.name), "yellow")
        if update.join_code and not all(update.names):
            say(word("seat.code", code=update.join_code))
            join = ["pegboard", "join", update.join_code, "--server", self.client.address]
            say_unbroken(f"\n    {command_line(join)}\n", "bold")
            if self.client.address.startswith(("localhost:", "127.", "[::1]")):
                say(word("seat.loopback"))

    async def _offer_rematch(self, session: Session, feed: MatchFeed, asker: Asker) -> bool:
        last = feed.latest
        assert last.result
        if not last.view:
            return False
        self.wins = self.wins[0] + last.result.wins[0], self.wins[1] + last.result.wins[1]
        if self.wins != last.result.wins:
            say(word_tally(self.wins, last.names))
        if await asker.agree(word("ask.rematch"), lambda: False):
            return True
        if feed.rematch_offer:
            await _decline(session, feed.rematch_offer)
        say(word("leave.replay"))
        self._suggest("replay", last.match_id)
        return False

    async def _leave_match(
        self, session: Session, last: MatchUpdate, how: How, asker: Asker
    ) -> None:
        # Nobody should sit down opposite an empty chair. But a friend's code can wait for its
        # owner if no clock would run, and an invitation from somebody else is not ours to end.
        can_wait = last.join_code and not last.engine.match.options.clock
        is_ours = how is How.OFFERED or not all(last.names)
        must_go = last.stage is Stage.INVITATION and is_ours and not can_wait
        is_withdrawn = must_go and await _decline(session, last)
        asker.screen.keep()
        if is_withdrawn:
            say(word("leave.withdrawn"))
        elif not last.result:
            has_clock = last.view and last.engine.match.options.clock
            say(word("leave.clock_runs" if has_clock else "leave.saved"))
            self._suggest("play", *self._name_flag)
            say(word("leave.by_id"))
            self._suggest("join", last.match_id, *self._name_flag)

    @property
    def _name_flag(self) -> tuple[str, ...]:
        return ("--name", self.me.name) if self.is_named else ()

    def _suggest(self, *words: str) -> None:
        # After `make run`, the program is in a virtual environment and not on the path.
        is_hidden = not shutil.which("pegboard") and shutil.which(sys.argv[0])
        server = ["--server", self.server] if self.server else []
        command = [sys.argv[0] if is_hidden else "pegboard", *words, *server]
        say_unbroken(f"    {command_line(command)}", "bold")


async def _decline(session: Session, invitation: MatchUpdate) -> bool:
    with suppress(ClientError, TimeoutError):
        await asyncio.wait_for(session.act(invitation, Decline()), _WITHDRAWING_SECONDS)
        return True
    return False
