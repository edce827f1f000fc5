"""The JSON files in the command line's home. This is stored data: add keys, and change none."""

import json
from pathlib import Path
from typing import Any

from pegboard.cli.errors import Mistake
from pegboard.cli.home import write_privately

FORMAT = 1


class Damaged(Mistake):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged. Restore it from a backup, or delete it to start afresh."
        )


def save(path: Path, **values: object) -> None:
    write_privately(path, json.dumps({"format": FORMAT, **values}))


def load(path: Path) -> dict[str, Any]:
    """Empty if there is no such file."""
    try:
        saved = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError:
        raise Damaged(path) from None
    if not (isinstance(saved, dict) and isinstance(saved.get("format"), int)):
        raise Damaged(path)
    if saved["format"] > FORMAT:
        raise Mistake(
            f"{path} is in format {saved['format']}, from a newer Pegboard. This one reads format "
            f"{FORMAT}: upgrade it, or set PEGBOARD_HOME to another folder."
        )
    return saved
