"""A Python bot in this process."""

import random
import time
from contextlib import chdir, nullcontext

from pegboard.arena.entrants import Entrant
from pegboard.bots import Bot, respond
from pegboard.bots.driver import new_bot
from pegboard.engine import (
    Action,
    Match,
    MatchOptions,
    Ready,
    Seat,
    Secrets,
    Update,
    update_for,
)


class PythonPlayer:
    def __init__(self, entrant: Entrant) -> None:
        self._make = entrant.load()
        self.bot_class = self._make.func
        self._is_house_bot = entrant.is_house_bot
        self._bots: dict[str, Bot] = {}
        bot = new_bot(self._make)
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
        bot = self._bots.pop(key, None) or new_bot(self._make)
        started = time.perf_counter()
        action = respond(bot, update, seed=seed)
        if not update.match.result:
            self._bots[key] = bot
        return action, time.perf_counter() - started


class InProcessPlayer(PythonPlayer):
    """In a process that has other work, it is in its working directory only while it runs."""

    def __init__(self, entrant: Entrant) -> None:
        self._in_its_folder = chdir(entrant.folder) if entrant.folder else nullcontext()
        with self._in_its_folder:
            super().__init__(entrant)

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        with self._in_its_folder:
            return super().respond(match_id, update)
