"""Players that have a process to themselves: a program in any language, or a Python bot."""

import json
import time
from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Sequence

from google.protobuf import json_format
from google.protobuf.message import DecodeError

from pegboard.arena.entrants import Entrant
from pegboard.arena.players import worker
from pegboard.arena.players.children import Child, Children, Log
from pegboard.arena.players.player import Stopped
from pegboard.bots import BotError
from pegboard.bots.driver import describe_position
from pegboard.codec import decode_action, encode_update
from pegboard.engine import (
    Action,
    CallMuggins,
    CardError,
    Claim,
    Decline,
    Discard,
    IllegalMove,
    Match,
    MatchOptions,
    PlayCard,
    Ready,
    Seat,
    Secrets,
    Update,
    update_for,
)
from pegboard.engine.legality import check_card, check_discard, check_points
from pegboard.v1 import action_pb2, match_pb2


class ProcessPlayer(ABC):
    """A `Player` whose process is replaced when it dies or hangs. One thread uses it at a time."""

    def __init__(self, entrant: Entrant, children: Children, move_time: float, log: Log) -> None:
        self._entrant = entrant
        self._children = children
        self._move_time = worker.time_for(entrant, move_time)
        self._log = log
        self._child: Child | None = None

    def start(self) -> Child:
        """Load the bot, unless it is running. Raises `BotError`."""
        if self._child and not self._child.is_running:
            self._stop()
        if self._child is None:
            folder, sandbox = self._entrant.folder, self._entrant.sandbox
            self._child = self._children.start(self._command(), folder, self._log, sandbox)
            try:
                self._load(self._child, max(worker.LOAD_SECONDS, self._move_time))
            except BotError:
                self._stop()
                raise
        return self._child

    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        return self.relay(_message(match_id, update), update)

    def relay(self, message: match_pb2.Update, update: Update) -> tuple[Action | None, float]:
        """`respond`, for an update that is a message already."""
        try:
            return self._ask(self.start(), message, update, self._move_time)
        except Stopped as error:
            raise Stopped(_with_position(str(error), update)) from None

    def _stop(self) -> None:
        if self._child:
            self._children.end(self._child)
            self._child = None

    @abstractmethod
    def _command(self) -> Sequence[str]: ...

    @abstractmethod
    def _load(self, child: Child, seconds: float) -> None: ...

    @abstractmethod
    def _ask(
        self, child: Child, message: match_pb2.Update, update: Update, seconds: float
    ) -> tuple[Action | None, float]: ...


class Program(ProcessPlayer):
    """It reads updates and writes actions as protobuf JSON, a line each."""

    def _command(self) -> Sequence[str]:
        return self._entrant.command

    def _load(self, child: Child, seconds: float) -> None:
        # An invitation that is then withdrawn: it shows that the program is up, and speaks.
        match = Match.invite(MatchOptions(), Secrets.from_seed("warm-up"))
        invited = update_for(match, Seat.FIRST)
        try:
            self._ask(child, _message("warm-up", invited), invited, seconds)
        except Stopped as error:
            advice = 'It must answer the first line with {"ready": {}}, and flush its output.'
            raise Stopped(f"{error}\n{advice}") from None
        match, events = match.act(Seat.SECOND, Decline())
        withdrawn = update_for(match, Seat.FIRST, events)
        self._ask(child, _message("warm-up", withdrawn), withdrawn, seconds)

    def _ask(
        self, child: Child, message: match_pb2.Update, update: Update, seconds: float
    ) -> tuple[Action | None, float]:
        fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
        line = json.dumps(fields, separators=(",", ":")).encode()
        started = time.perf_counter()
        answer = child.ask(line, seconds, has_answer=update.prompt is not None)
        taken = time.perf_counter() - started
        if update.prompt is None:
            return None, taken
        text = answer.decode(errors="replace").strip()
        try:
            return _legal_action(text, update), taken
        except (BotError, CardError, IllegalMove) as error:
            self._stop()  # it may be a line out of step, and then every later answer would be too
            raise BotError(_with_position(f"It wrote {text[:100]}. {error}", update)) from None


class PythonProcess(ProcessPlayer):
    """A Python bot that shares its modules, its crashes and its memory with nobody."""

    def _command(self) -> Sequence[str]:
        return worker.COMMAND

    def _load(self, child: Child, seconds: float) -> None:
        worker.load(child, 0, self._entrant, seconds)

    def _ask(
        self, child: Child, message: match_pb2.Update, update: Update, seconds: float
    ) -> tuple[Action | None, float]:
        encoded = b64encode(message.SerializeToString()).decode()
        answer = worker.call(child, seconds, "respond", encoded)
        # The bot shares that process, and could have written anything in the worker's place.
        try:
            action, taken = answer[0], min(seconds, max(0.0, float(answer[1])))
            if update.prompt is None:
                return None, taken
            return _checked(action_pb2.Action.FromString(b64decode(action)), update), taken
        except (
            LookupError,
            TypeError,
            ValueError,
            OverflowError,
            DecodeError,
            CardError,
            IllegalMove,
        ):
            self._stop()
            raise BotError(worker.GARBLED) from None


def process_player(
    entrant: Entrant, children: Children, move_time: float, log: Log
) -> ProcessPlayer:
    return (Program if entrant.is_program else PythonProcess)(entrant, children, move_time, log)


def _with_position(reason: str, update: Update) -> str:
    return f"{reason}\n{describe_position(update.view)}" if update.view else reason


def _message(match_id: str, update: Update) -> match_pb2.Update:
    message = encode_update(update)
    message.match.id = match_id
    return message


def _legal_action(text: str, update: Update) -> Action:
    try:
        message = json_format.Parse(text, action_pb2.Action())
    except (json_format.ParseError, RecursionError) as error:
        raise BotError(f"That is not an Action: {str(error).splitlines()[0][:200]}") from None
    return _checked(message, update)


def _checked(message: action_pb2.Action, update: Update) -> Action:
    assert update.prompt
    view, action = update.view, decode_action(message)
    asked = type(update.prompt.ask).__name__.removeprefix("Ask").lower()
    giving_up = ("resign_game", "resign_match") if view else ("decline",)
    if action is None or message.WhichOneof("kind") not in (asked, *giving_up):
        raise BotError(f'The prompt asked for "{asked}".')
    match action:
        case Discard(cards) if view:
            check_discard(cards, view.hand)
        case PlayCard(card) if view:
            check_card(card, view.hand, view.count)
        case Claim(points) | CallMuggins(points):
            check_points(points)
        case Ready():
            return Ready()  # the SDK adds randomness where a shuffle takes any
    return action
