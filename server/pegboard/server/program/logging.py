"""How the server logs. Nothing here may show a token or a card that is still hidden."""

import logging
import re
import sys
from enum import StrEnum, auto

import structlog
from structlog import dev, processors
from structlog.typing import EventDict

# An exception's own text may have any of these: an illegal move names the cards that are legal.
_SECRET = re.compile(
    r"""
    \b(?:[AJQKT2-9]|10)[CDHS]\b     # a card
    | \bpeg_[\w-]{20,}              # a token
    | \bb'(?:\\.|[^'\\])*' | \bb"(?:\\.|[^"\\])*"   # bytes, such as a deal's secret
    """,
    re.VERBOSE,
)


class LogLevel(StrEnum):
    DEBUG = auto()
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


class LogFormat(StrEnum):
    TEXT = auto()
    JSON = auto()


def set_up_logs(level: LogLevel, form: LogFormat, **always: object) -> None:
    def finish(_: object, __: str, line: EventDict) -> EventDict:
        if "exception" in line:
            line["exception"] = _SECRET.sub("…", line["exception"])
        return {**line, **always}

    # Both quote every value, so a name cannot forge a line.
    text = dev.ConsoleRenderer(
        colors=sys.stderr.isatty() and sys.platform != "win32",
        repr_native_str=True,
        exception_formatter=dev.plain_traceback,
    )
    structlog.configure(
        processors=[
            processors.add_log_level,
            processors.TimeStamper(fmt="iso"),
            # structlog's richer tracebacks show local variables, which would be decks and tokens.
            processors.format_exc_info,
            finish,
            text if form is LogFormat.TEXT else processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(getattr(logging, level.name)),
        # One write for each line, so that workers' lines do not run into each other.
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
