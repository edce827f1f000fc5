"""The tags above a game, and what they mean."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from pegboard.engine.match import MOST_RANDOMNESS
from pegboard.engine.options import Counting, Rules
from pegboard.engine.record.errors import RecordError, on_line, quoted
from pegboard.engine.record.model import (
    FORMAT_VERSION,
    OWN_TAGS,
    Cut,
    Record,
    RecordedDeal,
    Result,
    check_game_number,
    check_player,
)
from pegboard.engine.record.values import plain, read_number, read_scores
from pegboard.engine.results import WIN_POINTS

T = TypeVar("T")


def tags_of(record: Record) -> Iterator[tuple[str, str]]:
    """What a person looks for comes first, and what only a program reads comes last."""
    yield "Pegboard", str(FORMAT_VERSION)
    yield "First", record.players[0]
    yield "Second", record.players[1]
    yield from record.tags.items()
    yield "Game", str(record.number)
    yield "Target", str(record.rules.target)
    yield "Counting", record.rules.counting.name.lower()
    if record.rules.skunk_pays_extra:
        yield "SkunkPoints", str(record.rules.skunk_points)
    if any(record.start_scores):
        yield "StartScore", "{}-{}".format(*record.start_scores)
    proof = {
        "Commitment": record.commitment,
        "FirstRandomness": record.randomness[0],
        "SecondRandomness": record.randomness[1],
        "Secret": record.secret,
    }
    yield from ((name, value.hex()) for name, value in proof.items() if value)


class Header:
    """One game's tags, as they are read."""

    def __init__(self) -> None:
        self._tags: dict[str, tuple[str, str, int]] = {}

    def add(self, name: str, value: str, line: int) -> None:
        key = name.casefold()
        if key in self._tags:
            raise RecordError(
                f"The {name} tag is also on line {self._tags[key][2]}. Keep one of them."
            )
        if key == "pegboard":
            # At once, because what follows a newer version may make no sense to us.
            _check_version(value)
        if key == "result":
            raise RecordError(
                "The result is not a tag. Put it after the last deal, as in `Result 121-98`."
            )
        self._tags[key] = name, value, line

    def players(self) -> tuple[str, str]:
        first = self._read("first", check_player, "First")
        return first, self._read("second", check_player, "Second")

    def record(
        self,
        cuts: tuple[Cut, ...],
        deals: tuple[RecordedDeal, ...],
        result: Result | None,
        line: int,
    ) -> Record:
        target = self._read("target", _read_target, Rules().target)
        return Record(
            self.players(),
            Rules(
                target,
                self._read("counting", _read_counting, Rules().counting),
                self._read("skunkpoints", _read_skunk_points, WIN_POINTS),
            ),
            deals,
            number=self._read("game", lambda text: check_game_number(read_number(text)), 1),
            start_scores=self._read("startscore", lambda text: _read_start(text, target), (0, 0)),
            cuts=cuts,
            result=result,
            secret=self._read("secret", _read_hex, b""),
            commitment=self._read("commitment", _read_commitment, b""),
            randomness=(
                self._read("firstrandomness", _read_hex, b""),
                self._read("secondrandomness", _read_hex, b""),
            ),
            tags={name: text for key, (name, text, _) in self._tags.items() if key not in OWN_TAGS},
            line=line,
        )

    def _read(self, key: str, read: Callable[[str], T], default: T) -> T:
        if key not in self._tags:
            return default
        _, value, line = self._tags[key]
        with on_line(line):
            return read(value)


def _check_version(text: str) -> None:
    version = plain(text).removesuffix(".0")
    if version == str(FORMAT_VERSION):
        return
    if re.fullmatch(r"[1-9][0-9.]*", version):
        raise RecordError(
            f"This record is in format {quoted(version)}, which is newer than format "
            f"{FORMAT_VERSION}. Upgrade Pegboard to read it."
        )
    raise RecordError(f'{quoted(text)} is not a format. Write [Pegboard "{FORMAT_VERSION}"].')


def _read_target(text: str) -> int:
    return Rules(read_number(text)).target


def _read_skunk_points(text: str) -> int:
    return Rules(skunk_points=read_number(text)).skunk_points


def _read_counting(text: str) -> Counting:
    try:
        return Counting[plain(text).upper()]
    except KeyError:
        raise RecordError(
            f"{quoted(text)} is not a way of counting. Write automatic, manual or muggins."
        ) from None


def _read_start(text: str, target: int) -> tuple[int, int]:
    scores = read_scores(text)
    if max(scores) >= target:
        raise RecordError(
            f"A game to {target} is over at {max(scores)}. Start both players below {target}."
        )
    return scores


def _read_commitment(text: str) -> bytes:
    # One cut short in copying is a typing mistake, and must not be reported as an unfair deal.
    commitment = _read_hex(text)
    if len(commitment) not in (0, 32):
        raise RecordError(
            f"A commitment has 64 digits, not {2 * len(commitment)}. Copy it again, whole."
        )
    return commitment


def _read_hex(text: str) -> bytes:
    digits = plain(text).replace(" ", "")
    if not re.fullmatch(f"([0-9a-fA-F]{{2}}){{0,{MOST_RANDOMNESS}}}", digits):
        raise RecordError(
            f"{quoted(text)} is not up to {MOST_RANDOMNESS} pairs of hexadecimal digits. "
            "Copy the value again, whole."
        )
    return bytes.fromhex(digits)
