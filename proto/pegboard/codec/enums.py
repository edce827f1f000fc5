"""Engine enums and protocol enums, matched by name."""

import re
from enum import Enum
from typing import Any, Generic, TypeVar

from pegboard import engine
from pegboard.engine.events import ScoreReason
from pegboard.v1 import event_pb2, game_pb2, match_pb2

E = TypeVar("E", bound=Enum)


class UnknownValue(ValueError):
    """A number that this version's enum does not have."""


class EnumCodec(Generic[E]):
    def __init__(self, members: type[E], protocol: Any, *, default: E | None = None) -> None:
        self._name = protocol.DESCRIPTOR.name
        prefix = re.sub(r"\B([A-Z])", r"_\1", self._name).upper()
        self.encode: dict[E, Any] = {m: protocol.Value(f"{prefix}_{m.name}") for m in members}
        self._members = {number: member for member, number in self.encode.items()}
        if default is not None:
            self._members[0] = default

    def decode(self, number: int, *, unknown: E | None = None) -> E:
        try:
            return self._members[number]
        except KeyError:
            if unknown is not None:
                return unknown
            raise UnknownValue(f"{number} is not a known {self._name}.") from None


COUNTING = EnumCodec(engine.Counting, game_pb2.Counting, default=engine.Counting.AUTOMATIC)
LENGTH = EnumCodec(engine.Length, game_pb2.Length, default=engine.Length.BEST_OF)
NEXT_DEALER = EnumCodec(engine.NextDealer, game_pb2.NextDealer, default=engine.NextDealer.LOSER)
ON_TIMEOUT = EnumCodec(engine.OnTimeout, game_pb2.OnTimeout, default=engine.OnTimeout.FORFEIT)
COMBINATION_KIND = EnumCodec(engine.CombinationKind, game_pb2.CombinationKind)
PHASE = EnumCodec(engine.Phase, game_pb2.Phase)
ENDING = EnumCodec(engine.Ending, game_pb2.Ending)
SKUNK = EnumCodec(engine.Skunk, game_pb2.Skunk)
SCORE_REASON = EnumCodec(ScoreReason, event_pb2.ScoreReason)
STAGE = EnumCodec(engine.Stage, match_pb2.Stage)
