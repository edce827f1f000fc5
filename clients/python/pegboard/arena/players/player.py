"""What the arena needs of a loaded bot, wherever it runs."""

from typing import Protocol

from pegboard.bots import BotError
from pegboard.engine import (
    Action,
    Update,
)


class Player(Protocol):
    """It plays any number of matches, which may interleave."""

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        """A legal answer to the prompt if there is one, and the seconds taken, or a `BotError`."""


class Stopped(BotError):
    """A bot's process died, or was killed for taking too long."""
