"""One match, from the invitation to the result."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.console import RenderableType

from pegboard.cli.drawing.table import draw_table
from pegboard.cli.errors import Mistake, sentence_for
from pegboard.cli.output import say
from pegboard.cli.play.answers import read_move
from pegboard.cli.play.asking import Asker, Question, Resigned
from pegboard.cli.play.feed import MatchFeed
from pegboard.cli.play.seating import How
from pegboard.cli.reports.narrator import Narrator
from pegboard.cli.words import word
from pegboard.cli.words.results import word_match_result, word_tally, word_terms
from pegboard.cli.words.unplayed import word_unplayed
from pegboard.client import ServerError, Session
from pegboard.engine import (
    Action,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskReady,
    Decline,
    Ending,
    Event,
    IllegalMove,
    Phase,
    Prompt,
    Ready,
    ResignGame,
    ResignMatch,
    Seat,
    View,
)
from pegboard.engine import events as ev
from pegboard.v1.player_pb2 import PLAYER_KIND_HOUSE_BOT

_OVERTAKEN = ("PROMPT_SPENT", "PROMPT_UNKNOWN", "TOO_LATE", "GAME_OVER", "MATCH_OVER")
_SHARE_OF_CLOCK_FOR_READING = 1 / 3


class TerminalMatch:
    def __init__(self, session: Session, feed: MatchFeed, asker: Asker, how: How) -> None:
        self._session, self._feed, self._asker, self._how = session, feed, asker, how
        seated = feed.latest
        assert seated.seat is not None
        self._seat = seated.seat
        self._options = options = seated.engine.match.options
        self._narrator = Narrator(seated.names, options.rules, self._seat, games=options.games)
        self._wins = [0, 0]
        self._is_introduced = False
        self._has_more_to_read = self._has_declined = False

    async def play(self) -> None:
        """Until the match has ended. Raises `Left`."""
        feed = self._feed
        await self._asker.wait(Question("", lambda: feed.has_begun))
        self._catch_up()
        while feed.unshown or not feed.latest.result:
            try:
                await self._take_next_step()
            except Resigned as resigned:
                await self._resign(whole_match=resigned.whole_match)
        self._asker.show_notices()
        result = feed.latest.result
        if result.ending in (Ending.NO_SHOW, Ending.DECLINED) and feed.is_fixture:
            seats = feed.latest.message.match.seats
            we_came = seats[self._seat].ready and not seats[self._seat.other].ready
            is_ours = we_came if result.ending is Ending.NO_SHOW else not self._has_declined
            say(word("tournament.walkover" if is_ours else "tournament.forfeited"), "bold")
        elif not feed.latest.view:
            say(word_unplayed(feed.latest.message.match), "bold")
        elif self._options.games > 1 or result.ending is Ending.CALLED_OFF:
            say(word_match_result(result, feed.latest.names), "bold")

    def _catch_up(self) -> None:
        events = self._feed.unshown
        self._feed.unshown = list(self._narrator.skip_to_last_deal(events))
        for event in events[: len(events) - len(self._feed.unshown)]:
            if isinstance(event, ev.GameEnded):
                self._wins[event.result.winner] += 1
        self._introduce()
        if self._feed.latest.engine.match.seeded:
            say(word("seat.seeded"), "bold yellow")
        if any(self._wins):
            self._say_tally()

    def _introduce(self) -> None:
        names = self._narrator.names = self._feed.latest.names
        if all(names) and not self._is_introduced:
            self._is_introduced = True
            ours, theirs = names[self._seat], names[self._seat.other]
            options = (
                replace(self._options, clock=None) if self._feed.has_long_clock else self._options
            )
            terms = word_terms(options, rated=self._feed.latest.message.match.rated)
            say(word("seat.match", first=ours, second=theirs, terms=terms), "bold")

    async def _take_next_step(self) -> None:
        feed = self._feed
        self._asker.screen.clear()
        self._introduce()
        if feed.unshown and self._has_more_to_read:
            self._has_more_to_read = False
            await self._let_them_read()
        elif feed.unshown:
            self._tell()
        elif feed.prompt is None:
            await self._wait()
        elif isinstance(feed.prompt.ask, AskReady):
            await self._get_ready(feed.prompt)
        else:
            await self._move(feed.prompt)

    def _tell(self) -> None:
        """As far as the end of a deal, so that the next one cannot scroll its show away."""
        unshown = self._feed.unshown
        events = unshown[: _end_of_deal(unshown)]
        del unshown[: len(events)]
        self._narrator.tell(events)
        self._has_more_to_read = bool(unshown)
        for event in events:
            if isinstance(event, ev.GameEnded):
                self._wins[event.result.winner] += 1
                if not self._feed.unfair:
                    say(word("result.checked"), "dim")
                if unshown:
                    self._say_tally()

    async def _let_them_read(self) -> None:
        if not self._asker.has_person:
            return
        feed, deadline = self._feed, self._feed.deadline(self._seat)
        now = time.monotonic()
        until = now + (deadline - now) * _SHARE_OF_CLOCK_FOR_READING if deadline else math.inf

        def is_obsolete() -> bool:
            is_urgent = any(isinstance(each, ev.GameEnded | ev.TimedOut) for each in feed.unshown)
            return is_urgent or time.monotonic() > until

        board = [self._narrator.board()] if isinstance(feed.unshown[0], ev.Dealt) else []
        await self._asker.ask(
            Question(word("ask.go_on"), is_obsolete, board, lambda: feed.shown_deadline(self._seat))
        )

    async def _wait(self) -> None:
        feed, seen, other = self._feed, self._feed.latest, self._seat.other
        if seen.message.match.seats[other].player.kind == PLAYER_KIND_HOUSE_BOT:
            sentence = ""  # it would be gone before it could be read
        elif seen.names[other]:
            sentence = word("ask.waiting" if seen.view else "ask.invited", name=seen.names[other])
        else:
            sentence = word("ask.empty_seat")

        def is_obsolete() -> bool:
            return bool(feed.unshown or feed.prompt) or feed.latest.names != seen.names

        picture = self._picture(seen.view) if seen.view else []
        await self._asker.wait(
            Question(sentence, is_obsolete, picture, lambda: feed.shown_deadline(other))
        )

    async def _get_ready(self, prompt: Prompt) -> None:
        update = self._feed.latest
        is_their_seed = update.engine.match.seeded and self._seat is Seat.SECOND
        is_a_surprise = self._how is How.FOUND and all(update.names)
        accepts: bool | None = True
        if self._asker.has_person and (is_their_seed or is_a_surprise):
            accepts = await self._asker.agree(word("ask.accept"), lambda: self._is_spent(prompt))
        if accepts is not None:
            await self._act(Ready() if accepts else Decline())

    async def _move(self, prompt: Prompt) -> None:
        feed, view = self._feed, self._feed.latest.view
        assert view
        question = Question(
            _question(prompt, view, feed.latest.names),
            lambda: self._is_spent(prompt),
            self._picture(view),
            lambda: feed.shown_deadline(self._seat),
        )
        complaint, is_muggins = "", isinstance(prompt.ask, AskMuggins)
        ask = partial(self._asker.ask_move, question, is_muggins=is_muggins)
        while (typed := await ask(complaint)) is not None:
            try:
                move = read_move(typed, prompt.ask, view)
            except (Mistake, IllegalMove) as slip:
                complaint = sentence_for(slip) or str(slip)
            else:
                await self._act(move)
                return

    async def _resign(self, *, whole_match: bool) -> None:
        view = self._feed.latest.view
        if view is None:
            self._has_declined = True
            await self._act(Decline())
        else:
            await self._act(ResignMatch() if whole_match else ResignGame(view.game_number))

    async def _act(self, action: Action) -> None:
        feed = self._feed
        prompt, feed.prompt = feed.prompt, None
        outcome = self._session.act(feed.latest, action)
        outcome.add_done_callback(lambda _: feed.changed.set())
        try:
            await self._asker.wait(Question("", outcome.done))
        finally:
            if not outcome.done():
                say(word("leave.unconfirmed"), "yellow")
        try:
            outcome.result()
        except ServerError as refusal:
            say(sentence_for(refusal) or str(refusal), "yellow")
            if refusal.reason not in _OVERTAKEN:
                feed.prompt = feed.prompt or prompt

    def _is_spent(self, prompt: Prompt) -> bool:
        return self._feed.prompt is None or self._feed.prompt.id != prompt.id

    def _picture(self, view: View) -> list[RenderableType]:
        if view.phase not in (Phase.DISCARD, Phase.PLAY):
            return [self._narrator.board()] if self._asker.screen.is_live else []
        return [self._narrator.board(), draw_table(view, self._narrator.names)]

    def _say_tally(self) -> None:
        say(word_tally((self._wins[0], self._wins[1]), self._narrator.names))


def _end_of_deal(events: Sequence[Event]) -> int:
    """How many events come before the next deal or game."""
    for place in range(1, len(events)):
        has_ended = isinstance(events[place - 1], ev.DealEnded | ev.GameEnded)
        if has_ended and isinstance(events[place], ev.Dealt | ev.GameStarted):
            return place
    return len(events)


def _question(prompt: Prompt, view: View, names: tuple[str, str]) -> str:
    match prompt.ask:
        case AskDiscard(cards):
            whose = "own" if view.is_dealer else "their"
            return word(f"ask.discard_{whose}", cards=f"{cards[-2]} {cards[-1]}")
        case AskClaim():
            return word("ask.claim_crib" if view.shown[-1].is_crib else "ask.claim_hand")
        case AskMuggins():
            hand = view.shown[-1]
            return word("ask.muggins", name=names[hand.seat], points=hand.claim)
    if len(view.playable) == 1:
        return word("ask.only_card", card=view.playable[0])
    return word("ask.play" if view.pile else "ask.lead", card=view.playable[0])
