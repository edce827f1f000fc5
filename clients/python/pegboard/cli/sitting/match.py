"""One match, from the invitation to the result."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from rich.console import RenderableType

from pegboard.cli.drawing.table import draw_table
from pegboard.cli.errors import Mistake, sentence_for
from pegboard.cli.output import say
from pegboard.cli.reports.narrator import Narrator
from pegboard.cli.sitting.answers import read_move
from pegboard.cli.sitting.asking import Asker, Question, Resigned
from pegboard.cli.sitting.news import News
from pegboard.cli.sitting.seating import How
from pegboard.cli.words import word
from pegboard.cli.words.results import word_match_result, word_tally, word_terms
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


class Sitting:
    def __init__(self, session: Session, news: News, asker: Asker, how: How) -> None:
        self._session, self._news, self._asker, self._how = session, news, asker, how
        seated = news.latest
        assert seated.seat is not None
        self._seat = seated.seat
        self._options = options = seated.engine.match.options
        self._narrator = Narrator(seated.names, options.rules, self._seat, games=options.games)
        self._wins = [0, 0]
        self._is_introduced = False
        self._has_more_to_read = self._has_declined = False

    async def play(self) -> None:
        """Until the match has ended. Raises `Left`."""
        news = self._news
        await self._asker.wait(Question("", lambda: news.has_begun))
        self._catch_up()
        while news.untold or not news.latest.result:
            try:
                await self._take_next_step()
            except Resigned as resigned:
                await self._resign(whole_match=resigned.whole_match)
        self._asker.tell_asides()
        result = news.latest.result
        if result.ending in (Ending.NO_SHOW, Ending.DECLINED) and news.is_fixture:
            seats = news.latest.message.match.seats
            we_came = seats[self._seat].ready and not seats[self._seat.other].ready
            is_ours = we_came if result.ending is Ending.NO_SHOW else not self._has_declined
            say(word("tournament.walkover" if is_ours else "tournament.forfeited"), "bold")
        elif self._options.games > 1 or not news.latest.view or result.ending is Ending.CALLED_OFF:
            say(word_match_result(result, news.latest.names), "bold")

    def _catch_up(self) -> None:
        events = self._news.untold
        self._news.untold = list(self._narrator.skip_to_last_deal(events))
        for event in events[: len(events) - len(self._news.untold)]:
            if isinstance(event, ev.GameEnded):
                self._wins[event.result.winner] += 1
        self._introduce()
        if self._news.latest.engine.match.seeded:
            say(word("seat.seeded"), "bold yellow")
        if any(self._wins):
            self._say_tally()

    def _introduce(self) -> None:
        names = self._narrator.names = self._news.latest.names
        if all(names) and not self._is_introduced:
            self._is_introduced = True
            ours, theirs = names[self._seat], names[self._seat.other]
            options = (
                replace(self._options, clock=None) if self._news.has_long_clock else self._options
            )
            terms = word_terms(options, rated=self._news.latest.message.match.rated)
            say(word("seat.match", first=ours, second=theirs, terms=terms), "bold")

    async def _take_next_step(self) -> None:
        news = self._news
        self._asker.screen.clear()
        self._introduce()
        if news.untold and self._has_more_to_read:
            self._has_more_to_read = False
            await self._let_them_read()
        elif news.untold:
            self._tell()
        elif news.prompt is None:
            await self._wait()
        elif isinstance(news.prompt.ask, AskReady):
            await self._get_ready(news.prompt)
        else:
            await self._move(news.prompt)

    def _tell(self) -> None:
        """As far as the end of a deal, so that the next one cannot scroll its show away."""
        untold = self._news.untold
        told = untold[: _end_of_deal(untold)]
        del untold[: len(told)]
        self._narrator.tell(told)
        self._has_more_to_read = bool(untold)
        for event in told:
            if isinstance(event, ev.GameEnded):
                self._wins[event.result.winner] += 1
                if not self._news.unfair:
                    say(word("result.checked"), "dim")
                if untold:
                    self._say_tally()

    async def _let_them_read(self) -> None:
        if not self._asker.has_person:
            return
        news, deadline = self._news, self._news.deadline(self._seat)
        now = time.monotonic()
        until = now + (deadline - now) * _SHARE_OF_CLOCK_FOR_READING if deadline else math.inf

        def is_moot() -> bool:
            is_urgent = any(isinstance(each, ev.GameEnded | ev.TimedOut) for each in news.untold)
            return is_urgent or time.monotonic() > until

        board = [self._narrator.board()] if isinstance(news.untold[0], ev.Dealt) else []
        await self._asker.ask(
            Question(word("ask.go_on"), is_moot, board, lambda: news.shown_deadline(self._seat))
        )

    async def _wait(self) -> None:
        news, seen, other = self._news, self._news.latest, self._seat.other
        if seen.message.match.seats[other].player.kind == PLAYER_KIND_HOUSE_BOT:
            sentence = ""  # it would be gone before it could be read
        elif seen.names[other]:
            sentence = word("ask.waiting" if seen.view else "ask.invited", name=seen.names[other])
        else:
            sentence = word("ask.empty_seat")

        def is_moot() -> bool:
            return bool(news.untold or news.prompt) or news.latest.names != seen.names

        picture = self._picture(seen.view) if seen.view else []
        await self._asker.wait(
            Question(sentence, is_moot, picture, lambda: news.shown_deadline(other))
        )

    async def _get_ready(self, prompt: Prompt) -> None:
        update = self._news.latest
        is_their_seed = update.engine.match.seeded and self._seat is Seat.SECOND
        is_a_surprise = self._how is How.FOUND and all(update.names)
        accepts: bool | None = True
        if self._asker.has_person and (is_their_seed or is_a_surprise):
            accepts = await self._asker.agree(word("ask.accept"), lambda: self._is_spent(prompt))
        if accepts is not None:
            await self._act(Ready() if accepts else Decline())

    async def _move(self, prompt: Prompt) -> None:
        news, view = self._news, self._news.latest.view
        assert view
        question = Question(
            _question(prompt, view, news.latest.names),
            lambda: self._is_spent(prompt),
            self._picture(view),
            lambda: news.shown_deadline(self._seat),
        )
        complaint = ""
        while (typed := await self._asker.ask(question, complaint)) is not None:
            try:
                move = read_move(typed, prompt.ask, view)
            except (Mistake, IllegalMove) as slip:
                complaint = sentence_for(slip) or str(slip)
            else:
                await self._act(move)
                return

    async def _resign(self, *, whole_match: bool) -> None:
        view = self._news.latest.view
        if view is None:
            self._has_declined = True
            await self._act(Decline())
        else:
            await self._act(ResignMatch() if whole_match else ResignGame(view.game_number))

    async def _act(self, action: Action) -> None:
        news = self._news
        prompt, news.prompt = news.prompt, None
        outcome = self._session.act(news.latest, action)
        outcome.add_done_callback(lambda _: news.changed.set())
        await self._asker.wait(Question("", outcome.done))
        try:
            outcome.result()
        except ServerError as refusal:
            say(sentence_for(refusal) or str(refusal), "yellow")
            if refusal.reason not in _OVERTAKEN:
                news.prompt = news.prompt or prompt

    def _is_spent(self, prompt: Prompt) -> bool:
        return self._news.prompt is None or self._news.prompt.id != prompt.id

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
