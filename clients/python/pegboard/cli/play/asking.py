"""Putting a question to the player, while listening for the feed that would make it obsolete."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType

from pegboard.cli.drawing.screen import Screen
from pegboard.cli.output import console, say
from pegboard.cli.play.company import Company
from pegboard.cli.play.feed import MatchFeed
from pegboard.cli.play.keyboard import LAST_LOOK_SECONDS, Keyboard
from pegboard.cli.words import means, word

_TICK_SECONDS = 0.25
_DOUBLE_PRESS_SECONDS = 0.4


class Left(Exception):
    """The player typed `quit`, or their input ended."""


class Resigned(Exception):
    def __init__(self, *, whole_match: bool) -> None:
        self.whole_match = whole_match


@dataclass(frozen=True)
class Question:
    sentence: str
    is_obsolete: Callable[[], bool]
    picture: Sequence[RenderableType] = ()
    deadline: Callable[[], float | None] = lambda: None


class Asker:
    """`help`, `board`, `resign` and `quit` work at every question."""

    def __init__(self, keyboard: Keyboard, feed: MatchFeed, company: Company) -> None:
        self._company = company
        self._keyboard = keyboard
        self._feed = feed
        self._answered_at = -math.inf
        self.has_person = keyboard.is_terminal and console().is_terminal
        self.screen = Screen(may_redraw=keyboard.is_terminal)

    async def ask(self, question: Question, complaint: str = "") -> str | None:
        """The answer, or None once the question is obsolete. Raises `Left` and `Resigned`."""
        remark, is_drawn = complaint, bool(complaint)
        while not question.is_obsolete():
            self.show_notices()
            if self.screen.is_live or not is_drawn:
                for part in question.picture:
                    self.screen.draw(part)
            if remark:
                self.screen.draw(remark, "yellow")
            if question.sentence:
                self.screen.draw(question.sentence)
            typed = await self._hear(question)
            remark, is_drawn = "", True
            if typed is None:
                continue
            _obey(typed)
            if means("keys.help", typed):
                remark = word("ask.help")
            elif means("keys.say", typed.partition(" ")[0]):
                remark = await self._company.say(typed.partition(" ")[2])
            elif means("keys.mute", typed):
                self._company.is_muted = not self._company.is_muted
                remark = word("news.muted" if self._company.is_muted else "news.unmuted")
            elif means("keys.board", typed):
                is_drawn = False
            else:
                return typed
        return None

    async def ask_move(self, question: Question, complaint: str, *, is_muggins: bool) -> str | None:
        """As `ask`, but what a person typed before they could see the question makes no move."""
        if not self.has_person:
            return await self.ask(question, complaint)
        self._keyboard.forget_typed_ahead()
        too_soon_until = self._answered_at + _DOUBLE_PRESS_SECONDS
        typed = await self.ask(question, complaint)
        # Enter alone accepts a claim, so one press too many would give up the muggins.
        while is_muggins and typed == "" and time.monotonic() < too_soon_until:
            typed = await self.ask(question, complaint)
        return typed

    async def agree(self, sentence: str, is_obsolete: Callable[[], bool]) -> bool | None:
        """Yes or no. A script's other answers are a no, so that it cannot go round for ever."""
        while (typed := await self.ask(Question(sentence, is_obsolete))) is not None:
            if means("keys.yes", typed):
                return True
            if means("keys.no", typed) or not self.has_person:
                return False
        return None

    async def wait(self, question: Question) -> None:
        """Until it is obsolete. A person may give commands, but a script's next line is kept."""
        if self.has_person and question.sentence:
            complaint = ""
            while (typed := await self.ask(question, complaint)) is not None:
                complaint = word("refusal.NOT_YOUR_TURN") if typed else ""
            return
        if self.screen.is_live:
            for part in question.picture:
                self.screen.draw(part)
        elif question.sentence:
            say(question.sentence)
        give_up_at = time.monotonic() + LAST_LOOK_SECONDS if question.sentence else math.inf
        while not question.is_obsolete():
            if self._feed.notices:
                self.show_notices()
            if time.monotonic() > give_up_at and self._input_has_ended():
                raise Left
            await self._pause()
        self.screen.clear()

    def show_notices(self) -> None:
        self.screen.clear()
        while self._feed.notices:
            say(self._feed.notices.pop(0), "bold magenta")

    async def _hear(self, question: Question) -> str | None:
        """A line, or None if feed came first."""
        line = self._keyboard.next_line()
        is_echoed = self.has_person and not line.done()
        self.screen.ask(deadline := question.deadline())
        while not line.done():
            await self._pause(line)
            clock_came_or_went = (deadline is None) != (question.deadline() is None)
            if question.is_obsolete() or (
                (self._feed.notices or clock_came_or_went) and not line.done()
            ):
                self._keyboard.forget_typing()
                self.screen.clear()
                return None
            if not line.done():
                self.screen.tick(question.deadline())
        if (typed := self._keyboard.take()) is None:
            raise Left
        self._answered_at = time.monotonic()
        self.screen.answered(typed, was_echoed=is_echoed)
        self.screen.clear()
        return typed

    async def _pause(self, *also: asyncio.Future[Any]) -> None:
        """Until there is feed, or the clock needs redrawing."""
        self._feed.check()
        changed: asyncio.Future[Any] = asyncio.ensure_future(self._feed.changed.wait())
        try:
            await asyncio.wait(
                {changed, *also}, timeout=_TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            changed.cancel()
        self._feed.changed.clear()

    def _input_has_ended(self) -> bool:
        line = self._keyboard.next_line()
        return line.done() and line.result() is None


def _obey(typed: str) -> None:
    first, _, rest = typed.partition(" ")
    if means("keys.quit", typed):
        raise Left
    if means("keys.resign", first) and (not rest or means("keys.match", rest)):
        raise Resigned(whole_match=bool(rest))
