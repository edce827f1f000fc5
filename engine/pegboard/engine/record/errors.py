"""What is wrong with a record. Malformed text and an impossible game are different errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from pegboard.engine.errors import CardError, OptionsError

_LONGEST_QUOTE = 40


class RecordError(ValueError):
    """Text that is not a record. The message is safe to print, whatever the text held."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message, line)
        self.message = message
        self.line = line
        """From 1. None for a record that was not read from text."""

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


class IllegalRecord(RecordError):
    """A well-formed record with an illegal move, or one that states what did not happen."""


@contextmanager
def on_line(line: int | None) -> Iterator[None]:
    """Blame that line for whatever is refused inside, unless another is named already."""
    try:
        yield
    except RecordError as error:
        if error.line:
            raise
        raise type(error)(error.message, line) from None
    except (CardError, OptionsError) as error:
        raise RecordError(str(error), line) from None


def quoted(text: str) -> str:
    """Somebody's text for a message: short, and with nothing that a terminal would obey."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
