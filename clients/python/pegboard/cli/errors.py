"""A user's mistake ends in a sentence on standard error and status 1, never in a traceback."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pegboard.cli.output import warn
from pegboard.cli.words import word_refusal


class Mistake(Exception):
    """Raise it with a sentence that says what was wrong and what to do."""


@contextmanager
def reporting_mistakes() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:
        _abandon_output()
        sys.exit(1)
    except Exception as error:
        if (sentence := sentence_for(error)) is None:
            raise
        with suppress(OSError):
            warn(sentence)
        _abandon_output()
        sys.exit(1)


def sentence_for(error: Exception) -> str | None:
    """None for a fault of ours, which deserves its traceback."""
    # The kinds of error are imported only now, so that a command loads no more than it uses.
    from pegboard.engine import CardError, IllegalMove, OptionsError, UnfairDeal

    match error:
        case IllegalMove():
            return word_refusal(error.rule.name, error.facts) or str(error)
        case Mistake() | CardError() | OptionsError() | UnfairDeal():
            return str(error)
        case UnicodeEncodeError():
            return f"{error.object[:40]!a} is not text in this terminal's encoding. Type it again."
        case OSError(filename=None):
            return f"{error.strerror or error}."
        case OSError():
            return f"{error.filename}: {error.strerror}."

    from pegboard.bots import BotError
    from pegboard.client import ClientError, ServerError
    from pegboard.engine.record import RecordError

    if isinstance(error, ServerError):
        return word_refusal(error.reason, error.facts) or str(error)
    return str(error) if isinstance(error, ClientError | BotError | RecordError) else None


def _abandon_output() -> None:
    """Python flushes once more as it exits, and would complain of a closed pipe or a full disk."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
