"""What came of one scenario."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Fault:
    """What a client did wrong, in sentences for its author."""

    expected: str
    got: str
    advice: str = ""
    """What a client that fails at this point has usually overlooked."""
    last_events: tuple[str, ...] = ()
    """What it had just been told of the match in question."""
    output: tuple[str, ...] = ()
    """The last lines that it printed."""


@dataclass(frozen=True, slots=True)
class Verdict:
    scenario: str
    fault: Fault | None = None

    @property
    def passed(self) -> bool:
        return self.fault is None
