"""Writing to the terminal or a pipe. A string is always text here, never markup or escape codes."""

import codecs
import io
import json
import shlex
import subprocess
import sys
import unicodedata
from functools import cache

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

WIDTH = 80

_JOINERS = "\u200c\u200d"  # Persian, the Indic scripts and emoji need them inside a word
_STAND_INS = {"đ": "d", "Đ": "D", "…": "~", "–": "-", "·": "-", "±": "~", "„": '"', "“": '"'}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit on the spot, and leave an invitation standing.
        self.quiet = True
        raise BrokenPipeError


@cache
def console(*, stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(what: RenderableType = "", style: str = "") -> None:
    console().print(plain(what, style) if isinstance(what, str) else what)


def say_unbroken(line: str, style: str = "") -> None:
    """For a command to copy or a line of a log, which wrapping would spoil."""
    console().print(plain(line, style), soft_wrap=True)


def warn(sentence: str) -> None:
    """To standard error."""
    console(stderr=True).print(plain(sentence), soft_wrap=True)


def print_json(value: object) -> None:
    """On one line and in ASCII, so that it survives any encoding."""
    print(json.dumps(value), flush=True)


def plain(text: str, style: str = "") -> Text:
    """Somebody's text, with a question mark for anything that a terminal would obey."""
    return Text("".join([c if _is_harmless(c) else "?" for c in text]), style)


def command_line(words: list[str]) -> str:
    """Quoted for this system's shell, so that it can be copied."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def fitted(text: str, width: int, *, pad: bool = False) -> Text:
    """`plain`, cut to so many columns. A wide script's letters take two each."""
    line = plain(text.replace("\n", " "))
    line.truncate(width, overflow="ellipsis", pad=pad)
    return line


def table(*headings: str, right: tuple[str, ...] = ()) -> Table:
    """The look of every list. Give it `plain` cells, and name its columns of numbers in `right`."""
    listing = Table(box=None, header_style="bold", pad_edge=False)
    for heading in headings:
        justify_right = heading in right
        listing.add_column(heading, justify="right" if justify_right else "left", overflow="fold")
    return listing


def has_unicode() -> bool:
    return console().encoding.startswith("utf")


def set_up_streams() -> None:
    """What the encoding lacks is spelled as nearly as it can be, in the same width."""
    codecs.register_error("pegboard", _spell_nearly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="pegboard")


def _is_harmless(character: str) -> bool:
    is_control = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return not is_control or character == "\n" or character in _JOINERS


def _spell_nearly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    spelled = ""
    for character in error.object[error.start : error.end]:
        letter = _STAND_INS.get(character) or unicodedata.normalize("NFD", character)[0]
        spelled += letter if letter.isascii() else "?" * cell_len(character)
    return spelled, error.end
