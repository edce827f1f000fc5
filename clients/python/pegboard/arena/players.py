"""A loaded bot, and its seat at one game."""

import random
import time
from dataclasses import dataclass, field, replace
from typing import Protocol

from pegboard.arena.entrants import Entrant
from pegboard.bots import Bot, BotError, respond
from pegboard.engine import (
    Action,
    Decline,
    Event,
    Match,
    MatchOptions,
    Ready,
    ResignGame,
    ResignMatch,
    Seat,
    Secrets,
    Update,
    update_for,
)


class Player(Protocol):
    """It plays any number of matches, which may interleave."""

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        """A legal answer to the prompt if there is one, and the seconds taken, or a `BotError`."""


class PythonPlayer:
    """A Python bot in this process."""

    def __init__(self, entrant: Entrant) -> None:
        self._make = entrant.load()
        self._is_house_bot = entrant.is_house_bot
        self._bots: dict[str, Bot] = {}
        bot = self._new_bot()
        if entrant.is_house_bot:  # they read their tables at the first move, which is timed
            match = Match.invite(MatchOptions(), Secrets.from_seed("practice"))
            match = match.act(Seat.FIRST, Ready())[0].act(Seat.SECOND, Ready())[0]
            respond(bot, update_for(match, Seat.FIRST))

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        # As in `run_bot`, so that a bot plays the same when it is online. The commitment is
        # public already, and tells nothing of the cards.
        seed = f"|{update.match.commitment.hex()}"
        if not self._is_house_bot:
            # Many a first bot calls `random.choice`, and its games must repeat too.
            view = update.view
            random.seed(f"{seed}|{view and (view.deal_number, view.hand, len(view.shown))}")
        key = f"{match_id}|{update.viewer}"
        bot = self._bots.pop(key, None) or self._new_bot()
        started = time.perf_counter()
        action = respond(bot, update, seed=seed)
        if not update.match.result:
            self._bots[key] = bot
        return action, time.perf_counter() - started

    def _new_bot(self) -> Bot:
        try:
            return self._make()
        except (Exception, SystemExit) as error:
            raise BotError(f"Making the bot raised {type(error).__name__}: {error}") from error


class Stopped(BotError):
    """A bot's process died, or was killed for taking too long."""


@dataclass(slots=True)
class Conduct:
    """How a bot behaved in one game."""

    decisions: int = 0
    seconds: float = 0
    longest: float = 0
    fault: str = ""
    was_stopped: bool = False


@dataclass(slots=True)
class Sitting:
    """One player at one game. After a fault the bot is left alone, and this resigns for it."""

    player: Player
    conduct: Conduct = field(default_factory=Conduct)
    _unheard: list[Event] = field(default_factory=list)

    def answer(self, match_id: str, update: Update) -> Action | None:
        if not (update.prompt or update.match.result):
            # How a server splits events among updates is chance, which must not reach the bot.
            self._unheard += update.events
            return None
        if self._unheard:
            update = replace(update, events=(*self._unheard, *update.events))
            self._unheard.clear()
        if not self.conduct.fault:
            try:
                return self._ask(match_id, update)
            except BotError as error:
                self.conduct.fault = str(error)
                self.conduct.was_stopped = isinstance(error, Stopped)
        if not update.prompt:
            return None
        return ResignGame(update.view.game_number) if update.view else Ready()

    def _ask(self, match_id: str, update: Update) -> Action | None:
        action, seconds = self.player.respond(match_id, update)
        if isinstance(action, Decline | ResignGame | ResignMatch):
            raise BotError("It resigned." if update.view else "It declined to play.")
        if update.prompt and update.view:
            conduct = self.conduct
            conduct.decisions += 1
            conduct.seconds += seconds
            conduct.longest = max(conduct.longest, seconds)
        return action
