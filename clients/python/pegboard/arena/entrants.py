"""Who plays, from what a user typed."""

from __future__ import annotations

import ast
import inspect
import os
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from pathlib import Path

from pegboard.arena.errors import ArenaError
from pegboard.arena.players.sandbox import Sandbox
from pegboard.bots import HOUSE_BOTS, Bot, BotError, load_bot
from pegboard.engine.record.tags import visible

_LONGEST_NAME = 60
_NAMED = re.compile(r"([\w.-]+)=(.+)", re.DOTALL)
_PARAMETER = re.compile(r",\s*([^\W\d]\w*)=")
COMMAND_FILE = "command.txt"


@dataclass(frozen=True)
class Entrant:
    """A bot, and how to make it."""

    source: str
    """A house bot's name, a file, a folder, `module:Class`, `cmd:PROGRAM` or `@name`."""
    parameters: Mapping[str, object] = field(default_factory=dict)
    """Keyword arguments for a Python bot's class."""
    _: KW_ONLY
    name: str = ""
    """What the results call it. By default, a name made from its source."""
    folder: Path | None = None
    """Its working directory, if not ours."""
    sandbox: Sandbox | None = None

    @staticmethod
    def parse(text: str) -> Entrant:
        """`[NAME=]SOURCE[,KEY=VALUE…]`, as on the command line."""
        if os.path.exists(text):  # noqa: PTH110  # `Path` raises for a name that is too long
            return Entrant(text)
        name, text = found.groups() if (found := _NAMED.fullmatch(text)) else ("", text)
        if text.startswith(("cmd:", "@")):
            return Entrant(text, name=name)
        source, *rest = _PARAMETER.split(text)
        parameters = dict(zip(rest[::2], map(_value, rest[1::2]), strict=True))
        return Entrant(source, parameters, name=name)

    @property
    def is_online(self) -> bool:
        return self.source.startswith("@")

    @property
    def is_program(self) -> bool:
        return self.source.startswith("cmd:")

    @property
    def is_house_bot(self) -> bool:
        return self.source.lower() in HOUSE_BOTS

    @property
    def file(self) -> Path | None:
        """The Python file that it is in, if it was given as one."""
        found = re.fullmatch(r"(.+\.py)(:\w+)?", self.source, re.DOTALL)
        return Path(found[1]) if found and not (self.is_program or self.is_online) else None

    @property
    def command(self) -> list[str]:
        """A program and its arguments."""
        text = self.source.removeprefix("cmd:")
        try:
            words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
        except ValueError:
            raise BotError(f"{self.source} has a quote that is not closed.") from None
        if not words:
            raise BotError('Put a program after cmd:, as in cmd:"node bot.js".')
        return words

    def load(self) -> partial[Bot]:
        """Import a Python bot into this process. Call the result for each match."""
        bot = load_bot(self.source)
        signature = inspect.signature(bot)
        try:
            signature.bind(**self.parameters)
        except TypeError as error:
            takes = ", ".join(signature.parameters) or "no parameters"
            raise BotError(f"{bot.__name__} takes {takes}: {error}.") from None
        return partial(bot, **self.parameters)


def enter(bots: Iterable[str | os.PathLike[str] | type[Bot] | Entrant]) -> list[Entrant]:
    """Entrants that are ready to load, each with a name of its own."""
    entrants = [as_entrant(bot) for bot in bots]
    usual = Counter(_usual_name(entrant) for entrant in entrants)
    taken: set[str] = set()
    named = []
    for entrant in entrants:
        name = _usual_name(entrant)
        if usual[name] > 1:  # as with old/bot.py and new/bot.py
            name = _usual_name(entrant, in_full=True)
        name = stem = visible(name)[:_LONGEST_NAME]
        copies = 1
        while name.casefold() in taken:
            copies += 1
            name = f"{stem} ({copies})"
        taken.add(name.casefold())
        named.append(replace(entrant, name=name))
    return named


def as_entrant(bot: str | os.PathLike[str] | type[Bot] | Entrant) -> Entrant:
    if isinstance(bot, type):
        return Entrant(_source_of(bot), name=bot.__name__)
    if isinstance(bot, Bot):
        raise ArenaError(f"Give the class {type(bot).__name__} itself, not an instance of it.")
    entrant = bot if isinstance(bot, Entrant) else Entrant.parse(os.fspath(bot))
    if not entrant.source.strip("@ "):
        raise ArenaError(f"An entrant has no name. Try one of {', '.join(HOUSE_BOTS)}, or a file.")
    if entrant.is_house_bot or not os.path.exists(entrant.source):  # noqa: PTH110  # as above
        return entrant
    if not (folder := Path(entrant.source).resolve()).is_dir():
        if entrant.file:
            return entrant
        raise ArenaError(
            f"{entrant.source} is not a Python file. For a program, give the command that starts "
            'it, in quotes: cmd:"node bot.js", or cmd:./bot.'
        )
    found = in_folder(folder)
    if found.is_program and entrant.parameters:
        raise ArenaError(f"{folder.name} is a program. Put its arguments in its {COMMAND_FILE}.")
    return replace(found, parameters=entrant.parameters, name=entrant.name)


def in_folder(folder: Path) -> Entrant:
    try:
        if (folder / COMMAND_FILE).is_file():
            command = (folder / COMMAND_FILE).read_text("utf-8-sig", "replace").strip()
            return Entrant(f"cmd:{command}", folder=folder)
        files = [path for path in files_in(folder) if path.suffix == ".py"]
    except OSError as error:
        raise ArenaError(f"{folder.name} cannot be read: {error.strerror}.") from None
    chosen = (
        [path for path in files if path.name == "bot.py"]
        or [path for path in files if path.name.lower() == "bot.py"]
        or files
    )
    if len(chosen) > 1:
        names = ", ".join(visible(path.name) for path in chosen[:3]) + ", …" * (len(chosen) > 3)
        raise ArenaError(
            f"There are several Python files ({names}). Rename the one with the bot to bot.py."
        )
    if not chosen:
        raise ArenaError(f"The folder {folder.name} needs a bot.py or a {COMMAND_FILE}.")
    return Entrant(str(chosen[0]), folder=folder)


def files_in(folder: Path) -> list[Path]:
    """Without hidden ones, such as the `._bot.py` that macOS writes beside `bot.py` on a stick."""
    return sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] != ".")


def _source_of(bot: type[Bot]) -> str:
    module = inspect.getmodule(bot)
    file = getattr(module, "__file__", None)
    if not (module and file and file.endswith(".py")) or bot.__qualname__ != bot.__name__:
        raise ArenaError(
            f"The arena's processes cannot import {bot.__name__}. "
            "Define it at the top level of a Python file."
        )
    in_package = "." in bot.__module__
    return f"{bot.__module__ if in_package else file}:{bot.__name__}"


def _usual_name(entrant: Entrant, *, in_full: bool = False) -> str:
    if entrant.name:
        return entrant.name
    source = entrant.source.removeprefix("cmd:")
    if folder := entrant.folder:
        source = f"{folder.parent.name}/{folder.name}" if in_full else folder.name
    elif entrant.file and not in_full:
        source = Path(source).name.replace(".py", "", 1)
    parameters = [f"{key}={value}" for key, value in entrant.parameters.items()]
    return ",".join([source, *parameters])


def _value(text: str) -> object:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
