"""How the server logs. Nothing here may show a token or a card that is still hidden."""

import logging
import sys
from enum import StrEnum, auto

import structlog
from structlog import dev, processors


class LogLevel(StrEnum):
    DEBUG = auto()
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


class LogFormat(StrEnum):
    TEXT = auto()
    JSON = auto()


def set_up_logs(level: LogLevel, form: LogFormat) -> None:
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
            text if form is LogFormat.TEXT else processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(getattr(logging, level.name)),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
