"""A worker's game so far, in memory that it shares with the arena.

So the arena sees a hang without a message for each move, and when a worker dies it still knows
whose turn it was, and every move before.
"""

import json
import mmap
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pegboard.arena.players.player import Player, Stopped
from pegboard.bots import BotError
from pegboard.bots.driver import describe_position
from pegboard.engine import (
    Action,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    AskReady,
    CallMuggins,
    Card,
    Claim,
    Discard,
    PlayCard,
    Ready,
    Update,
    parse_cards,
)

_SIZE = 1 << 16


class CallLog:
    """A line for each call to a bot: the seat as the call begins, and the answer as it ends."""

    def __init__(self, path: str) -> None:
        with Path(path).open("a+b") as file:
            file.truncate(_SIZE)
            self._memory = mmap.mmap(file.fileno(), _SIZE)

    def close(self) -> None:
        self._memory.close()

    def progress(self) -> tuple[int, int | None]:
        """How much is written, and the seat whose call is under way."""
        text = self._text()
        last_line = text.rpartition(b"\n")[2]
        return len(text), int(last_line[:1]) if last_line else None

    def clear(self) -> None:
        length = len(self._text())
        self._memory[:length] = bytes(length)

    def follow(self, players: Sequence[Player]) -> list[Player]:
        """In the worker: the same players, with their calls noted."""
        self._memory.seek(0)
        return [
            _LoggedPlayer(player, b"%d" % seat, self._memory) for seat, player in enumerate(players)
        ]

    def replayed_players(self, stopped: Stopped) -> list[Player]:
        """In the arena: players that repeat the game, up to the call that never returned."""
        *calls, last = self._text().decode().splitlines() or ["0"]
        return [
            _ReplayedPlayer(
                deque([call[1:] for call in calls if call[0] == seat]),
                stopped if last[0] == seat else None,
            )
            for seat in "01"
        ]

    def _text(self) -> bytes:
        return self._memory[: self._memory.find(b"\0", 0)]


@dataclass(slots=True)
class _LoggedPlayer:
    player: Player
    heading: bytes
    memory: mmap.mmap

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        self.memory.write(self.heading)
        try:
            action, seconds = self.player.respond(match_id, update)
        except BotError as error:
            self.memory.write(f"{json.dumps(str(error)[:2000])}\n".encode())
            raise
        answer = ""
        match action:
            case PlayCard(card):
                answer = card.name
            case Discard((one, other)):
                answer = f"{one.name} {other.name}"
            case Claim(points) | CallMuggins(points):
                answer = str(points)
        self.memory.write(f"{answer}\n".encode())
        return action, seconds


@dataclass(slots=True)
class _ReplayedPlayer:
    answers: deque[str]
    stopped: Stopped | None

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        if self.stopped and not self.answers:
            position = f"\n{describe_position(update.view)}" if update.view else ""
            raise Stopped(f"{self.stopped}{position}")
        answer = self.answers.popleft() if self.answers else ""
        if answer.startswith('"'):
            raise BotError(json.loads(answer))
        action: Action | None = None
        match update.prompt and update.prompt.ask:
            case AskReady():
                action = Ready()
            case AskDiscard(cards):
                # With no answer, the opponent died before the deal, and is about to resign.
                action = Discard(parse_cards(answer) if answer else cards[:2])
            case AskPlay():
                action = PlayCard(Card(answer))
            case AskClaim():
                action = Claim(int(answer))
            case AskMuggins():
                action = CallMuggins(int(answer))
        return action, 0
