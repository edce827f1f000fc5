"""An update to one match."""

from dataclasses import dataclass

from pegboard.codec import decode_update
from pegboard.engine import Event, MatchResult, Prompt, Seat, Stage, Update, View
from pegboard.v1 import match_pb2


@dataclass(frozen=True, slots=True)
class MatchUpdate:
    """All that you need to show a match and to act in it."""

    message: match_pb2.Update
    """As the server sent it."""
    engine: Update
    """The same in the engine's values, as `pegboard.bots.respond` takes it."""

    @staticmethod
    def of(message: match_pb2.Update) -> "MatchUpdate":
        return MatchUpdate(message, decode_update(message))

    @property
    def match_id(self) -> str:
        return self.message.match.id

    @property
    def names(self) -> tuple[str, str]:
        """The players' names by seat, with "" for a seat that is empty."""
        first, second = self.message.match.seats
        return first.player.name, second.player.name

    @property
    def join_code(self) -> str:
        return self.message.join_code

    @property
    def seat(self) -> Seat | None:
        """None for a spectator."""
        return self.engine.viewer

    @property
    def stage(self) -> Stage:
        return self.engine.match.stage

    @property
    def events(self) -> tuple[Event, ...]:
        return self.engine.events

    @property
    def view(self) -> View | None:
        """None until the first game starts."""
        return self.engine.view

    @property
    def prompt(self) -> Prompt | None:
        """Set when you must act. A session leaves out a prompt that it has answered already."""
        return self.engine.prompt

    @property
    def result(self) -> MatchResult | None:
        """Set once the match has ended. No update follows that one."""
        return self.engine.match.result
