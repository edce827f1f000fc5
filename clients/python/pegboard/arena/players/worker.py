"""The process that Python bots run in, and how the arena calls it.

A worker plays whole games between the bots that it has loaded, or answers for one of them.
"""

import json
import os
import pickle
import queue
import sys
import threading
import time
from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any, BinaryIO

from pegboard.arena.entrants import Entrant
from pegboard.arena.players.call_log import CallLog
from pegboard.arena.players.children import Child, Stage
from pegboard.arena.players.python import PythonPlayer
from pegboard.arena.referee import Referee
from pegboard.arena.schedule import Fixture
from pegboard.bots import BotError
from pegboard.codec import decode_update, encode_action
from pegboard.v1 import match_pb2

# -P keeps the working directory off the path, where a submission called random.py would be.
COMMAND = (sys.executable, "-P", "-c", "from pegboard.arena.players.worker import main; main()")
LOAD_SECONDS = 30
GARBLED = "It wrote to the pipe that the arena keeps for its answers."


def time_for(entrant: Entrant, move_time: float) -> float:
    """House bots fill their tables as they go, and a yardstick must not lose on time."""
    return max(move_time, LOAD_SECONDS) if entrant.is_house_bot else move_time


def call(child: Child, limit: float | Stage, method: str, *arguments: object) -> Any:
    """Call a method of `_Worker` in that process. Raises `BotError`."""
    try:
        answer = json.loads(child.ask(pack((method, arguments)).encode(), limit))
    except (ValueError, RecursionError):
        child.kill()
        raise BotError(GARBLED) from None
    if "value" not in answer:
        raise BotError(str(answer.get("error", GARBLED))[:2000])
    return answer["value"]


def load(child: Child, number: int, entrant: Entrant, seconds: float) -> None:
    call(
        child,
        seconds,
        "load",
        number,
        replace(entrant, sandbox=None),
        [] if entrant.folder else sys.path,
    )


def pack(value: object) -> str:
    return b64encode(pickle.dumps(value)).decode()


def unpack(text: str | bytes) -> Any:
    return pickle.loads(b64decode(text))


class _Worker:
    def __init__(self) -> None:
        self._players: dict[int, PythonPlayer] = {}

    def load(self, number: int, entrant: Entrant, path: list[str]) -> None:
        sys.path += [folder for folder in path if folder not in sys.path]
        self._players[number] = PythonPlayer(entrant)

    def respond(self, encoded: str) -> tuple[str | None, float]:
        message = match_pb2.Update.FromString(b64decode(encoded))
        action, seconds = self._players[0].respond(message.match.id, decode_update(message))
        if action is None:
            return None, seconds
        return b64encode(encode_action(action).SerializeToString()).decode(), seconds

    def begin(self, referee: Referee, call_log: str) -> None:
        self._referee = referee
        self._call_log = CallLog(call_log)

    def play(self, fixture: Fixture) -> str:
        players = self._call_log.follow([self._players[side] for side in fixture.sides])
        return pack(self._referee.play(fixture, players))


def main() -> None:
    calls, answers = _take_pipes()
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(calls, lines), daemon=True).start()
    sys.breakpointhook = _refuse_breakpoint
    worker = _Worker()
    while line := lines.get():
        method, arguments = unpack(line)
        try:
            answer = {"value": getattr(worker, method)(*arguments)}
        except BotError as error:
            answer = {"error": str(error)[:2000]}
        sys.stderr.flush()
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()


def _refuse_breakpoint(*_: object, **__: object) -> None:
    raise RuntimeError("breakpoint() has no terminal here. It works in a bot that you --debug.")


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move them out of a bot's way: its `print` goes to the log, and its `input` finds nothing."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


def _read(calls: BinaryIO, lines: queue.SimpleQueue[bytes]) -> None:
    for line in calls:
        lines.put(line)
    lines.put(b"")
    # If the arena was killed while a bot hangs, nobody else is left to end this process.
    time.sleep(1)
    os._exit(1)
