"""Starting a user's program, and ending it with all that it has started.

The arena and conformance share this. It is not in `pegboard.client`, which would load gRPC into
every one of the arena's workers.
"""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

NAMES_AN_ERROR = re.compile("(error|exception|panic):", re.IGNORECASE)
"""Finds the line of a crash that matters, which some languages bury under a stack trace."""


class CannotRun(Exception):
    """Its sentence says why, and what to do."""


def start_group(
    command: Sequence[str],
    *,
    env: Mapping[str, str],
    stdin: int,
    output: int | IO[bytes],
    folder: Path | None = None,
) -> subprocess.Popen[bytes]:
    """In a group of its own, Ctrl-C misses it, and what it starts can be ended with it."""
    name, *arguments = command
    try:
        return subprocess.Popen(
            [_find(name, folder), *arguments],
            stdin=stdin,
            stdout=output,
            stderr=output,
            cwd=folder,
            env=env,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except ValueError as error:
        raise CannotRun(f"{name} cannot be run: {error}.") from None
    except OSError as error:
        remedy = _remedy(name, folder, error)
        raise CannotRun(f"{name} cannot be run: {error.strerror}. {remedy}") from None


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """`go run` and `npm run` are only a program's parents."""
    if sys.platform == "win32":
        whole_tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(whole_tree, capture_output=True, check=False)
    else:
        with suppress(OSError):  # all of them have exited
            os.killpg(process.pid, signal.SIGKILL)


def _find(name: str, folder: Path | None) -> str:
    """On Windows npm is npm.cmd, and ./bot is looked for in our folder, not in the program's."""
    path = str(folder.absolute() / name) if folder and Path(name).name != name else name
    return shutil.which(path) or path


def _remedy(name: str, folder: Path | None, error: OSError) -> str:
    if error.errno in (errno.EACCES, errno.ENOEXEC):
        return "If it is a script, put its interpreter first, as in: node bot.js"
    if (
        Path(name).name == name
        and error.errno == errno.ENOENT
        and Path(folder or "", name).is_file()
    ):
        return f"To run the file of that name, write .{os.sep}{name}"
    if " " in name:
        return "Check its path, and give the program and its arguments as separate words."
    return "Check its path."
