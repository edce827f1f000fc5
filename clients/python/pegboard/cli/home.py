"""The folder where the command line keeps tokens and the private server's games."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from pegboard.cli.errors import Mistake


def home() -> Path:
    chosen = os.environ.get("PEGBOARD_HOME")
    if chosen:
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111  # pathlib's can raise
    return platformdirs.user_data_path("pegboard", appauthor=False)


def private_store() -> Path:
    return writable(home()) / "private.sqlite"


def writable(folder: Path) -> Path:
    """Make the folder if need be, and make sure that a file can be kept in it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Mistake(
            f"Files cannot be kept in {folder}: {error.strerror}. "
            "Set PEGBOARD_HOME to a folder where they can."
        ) from None
    return folder


def write_privately(path: Path, text: str) -> None:
    """Only this user can read the file, and no reader ever finds half of it."""
    descriptor, draft = tempfile.mkstemp(dir=writable(path.parent), suffix=".draft")  # mode 600
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        _replace(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while either is open: to another of our commands, or to a virus scanner."""
    for pause in (0.01, 0.05, 0.2, 0.5, 1):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)
