"""Why a run did not finish. A bot's fault in a game is not among them: that is a forfeit."""

from pegboard.arena.results.result import Result


class ArenaError(Exception):
    """The run could not start, or could not go on."""

    result: Result | None = None
    """The games so far, if there were any."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended the run."""

    result: Result | None = None
    """The games so far, if there were any."""
