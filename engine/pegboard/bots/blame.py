"""Finding the lines of a bot's own files that an exception passed through."""

import sys
import traceback
from pathlib import Path
from types import FrameType

_MOST_CALLERS = 5


def blame(error: BaseException, culprit: str, *, file: str = "", otherwise: str = "") -> str:
    """Say where `culprit` raised it, or with no line of the author's to name, `otherwise`.

    `file` is the author's even if it is installed among the libraries.
    """
    lines = [
        f"{Path(frame.f_code.co_filename).name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == file or not _is_in_a_library(frame)
    ]
    where, *callers = dict.fromkeys(reversed(lines or [otherwise]))
    text = f"{culprit} raised {type(error).__name__}: {error}"
    if callers:
        text += f"\nCalled from {', from '.join(callers[:_MOST_CALLERS])}."
    return f"{where}: {text}" if where else text


def _is_in_a_library(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    file = frame.f_code.co_filename
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    is_generated = file.startswith("<")
    return is_installed or is_generated or package in {"pegboard", *sys.stdlib_module_names}
