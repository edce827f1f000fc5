"""Each connection is an open file, and the usual limit on those is 256 or 1,024."""

import sys

from pegboard.cli.errors import Mistake

_SPARE = 128


def raise_open_file_limit(games: int, *, by_http: bool = False) -> None:
    """Over HTTP, a seat has one connection to watch on and another to act."""
    if sys.platform == "win32":  # its sockets have no such limit
        return
    import resource

    needed = (4 if by_http else 2) * games + _SPARE
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    except (ValueError, OSError):
        allowed = f"{hard:,}" if 0 < hard < needed else "fewer"
        raise Mistake(
            f"{games:,} games need {needed:,} open files, and this system allows {allowed}. "
            "Try fewer --games, or raise the hard limit that `ulimit -Hn` shows."
        ) from None
