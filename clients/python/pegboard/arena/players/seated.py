"""A player's seat at one game."""

from dataclasses import dataclass, field, replace

from pegboard.arena.players.player import Player, Stopped
from pegboard.bots import BotError
from pegboard.engine import (
    Action,
    Decline,
    Event,
    Ready,
    ResignGame,
    ResignMatch,
    Update,
)


@dataclass(slots=True)
class Conduct:
    """How a bot behaved in one game."""

    decisions: int = 0
    seconds: float = 0
    longest: float = 0
    fault: str = ""
    was_stopped: bool = False


@dataclass(slots=True)
class SeatedPlayer:
    """One player at one game. After a fault the bot is left alone, and this resigns for it."""

    player: Player
    conduct: Conduct = field(default_factory=Conduct)
    _undelivered: list[Event] = field(default_factory=list)

    def answer(self, match_id: str, update: Update) -> Action | None:
        if not (update.prompt or update.match.result):
            # How a server splits events among updates is chance, which must not reach the bot.
            self._undelivered += update.events
            return None
        if self._undelivered:
            update = replace(update, events=(*self._undelivered, *update.events))
            self._undelivered.clear()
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
