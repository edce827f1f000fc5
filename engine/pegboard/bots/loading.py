"""Finding a bot from what a user typed."""

import importlib
import importlib.util
import inspect
import sys
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from pegboard.bots.blame import blame
from pegboard.bots.bot import Bot
from pegboard.bots.driver import BotError
from pegboard.bots.house import HOUSE_BOTS


def load_bot(spec: str) -> type[Bot]:
    """The class that `steady`, `mybot.py`, `mybot.py:Class` or `module:Class` names."""
    if spec.lower() in HOUSE_BOTS:
        return HOUSE_BOTS[spec.lower()]
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():  # no class, or the colon of a Windows drive
        source, name = spec, ""
    if source.endswith(".py") or Path(source).is_file():
        return _pick_class(_import_file(Path(source)), source, name)
    if name:
        return _pick_class(_import_module(source), source, name)
    raise BotError(
        f"There is no bot called {spec!r}. "
        f"Name one of {', '.join(HOUSE_BOTS)}, a Python file, or module:Class."
    )


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise BotError(f"There is no file {path}.")
    path = path.resolve()
    # Named after its whole path, so that two files called bot.py stay apart.
    name = f"pegboard_bot_{sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    # As a package, so that it can import its neighbours with a dot as well as without.
    spec = importlib.util.spec_from_file_location(
        name, path, submodule_search_locations=[str(path.parent)]
    )
    if spec is None or spec.loader is None:
        raise BotError(f"{path.name} is not a Python file: its name must end in .py.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _search_in(path.parent)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise _failed_to_load(error, "loading it", path) from error
    return module


def _import_module(name: str) -> ModuleType:
    _search_in(Path.cwd())
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise _failed_to_load(error, f"Importing {name}") from error


def _search_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _failed_to_load(error: BaseException, culprit: str, path: Path | None = None) -> BotError:
    if isinstance(error, SyntaxError) and error.filename:
        return BotError(f"{Path(error.filename).name}, line {error.lineno}: {error.msg}")
    return BotError(blame(error, culprit, file=str(path), otherwise=path.name if path else ""))


def _pick_class(module: ModuleType, source: str, name: str) -> type[Bot]:
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot)
    }
    if name:
        found = [bots[name]] if name in bots else []
    else:
        own = list(dict.fromkeys(b for b in bots.values() if b.__module__ == module.__name__))
        found = [bot for bot in own if not inspect.isabstract(bot)] or own[-1:]
    if not found:
        called = f" called {name}" if name else ""
        raise BotError(f"{source} has no class{called} that extends pegboard.bots.Bot.")
    if len(found) > 1:
        names = ", ".join(bot.__name__ for bot in found)
        raise BotError(
            f"{source} has several bots: {names}. Choose one, as in {source}:{found[0].__name__}."
        )
    if missing := sorted(found[0].__abstractmethods__):
        methods = " and one called ".join(missing)
        raise BotError(f"{source}: {found[0].__name__} needs a method called {methods}.")
    return found[0]
