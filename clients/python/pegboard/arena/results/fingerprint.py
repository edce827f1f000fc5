"""A hash of the files that an entrant is made of, so that a resumed run can notice a change.

The files are read and never run. So a name that a bot works out as it runs is not followed.
"""

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from pegboard.arena.entrants import Entrant

_WEIGHTS = ".npy", ".npz", ".pt", ".pth", ".onnx", ".safetensors", ".pkl", ".pickle", ".joblib"
"""Other data files are not followed, because a bot may be writing to them, as to a log."""
_JAVASCRIPT = ".js", ".mjs", ".cjs", ".ts", ".mts"
_RELATIVE_IMPORT = re.compile(rb"""\b(?:from|import|require)[\s(]*["'](\.\.?/[\w./ -]+)["']""")


def fingerprint(entrant: Entrant) -> str:
    """Of its folder, or else of the files that it names, and all that they import or load."""
    if entrant.is_house_bot:
        return version("pegboard")
    if entrant.folder:
        files = [path for path in entrant.folder.rglob("*") if "__pycache__" not in path.parts]
    else:
        files = _with_all_they_use(_named_by(entrant))
    digest = sha256()
    for path in sorted(files):
        digest.update(sha256(_contents(path)).digest() if _is_file(path) else b"")
    return digest.hexdigest()


def _named_by(entrant: Entrant) -> list[Path]:
    if entrant.is_online:
        return []
    if entrant.is_program:
        return list(map(Path, entrant.command))
    if entrant.file:
        return [entrant.file]
    name = entrant.source.partition(":")[0]
    return list(_module_files(name, [Path.cwd(), *_installed_in(name)]))


def _with_all_they_use(named: Sequence[Path]) -> list[Path]:
    found = [path.resolve() for path in named if _is_file(path)]
    folders = [Path.cwd(), *[path.parent for path in found]]
    # A bot that is installed among the libraries may import the rest of its package from there.
    folders += [folder for path in found for folder in path.parents if _holds_libraries(folder)]
    for path in found:  # it grows as it is read
        for used in _used_by(path, folders):
            if _is_file(used) and used.resolve() not in found:
                found.append(used.resolve())
    return found


def _used_by(path: Path, folders: Sequence[Path]) -> Iterator[Path]:
    """Some of these do not exist."""
    if path.suffix in _JAVASCRIPT:
        for name in _RELATIVE_IMPORT.findall(_contents(path)):
            for ending in ("", "/index.js", *_JAVASCRIPT):
                yield path.parent / (name.decode() + ending)
    for node in _syntax_of(path) if path.suffix == ".py" else ():
        match node:
            case ast.Import(names):
                for alias in names:
                    yield from _imported(alias.name, folders)
            case ast.ImportFrom(module, names, 0):
                for alias in names:
                    yield from _imported(f"{module}.{alias.name}", folders)
            case ast.ImportFrom(module, names, level):
                package = path.parents[level - 1 : level]
                for alias in names:
                    yield from _module_files(f"{module or ''}.{alias.name}", package)
            case ast.Call(
                ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name)), *_],
            ):
                yield from _imported(name, folders)
            case ast.Constant(str(name)) if name.endswith(_WEIGHTS):
                yield from (Path(name), path.parent / name)


def _imported(name: str, folders: Sequence[Path]) -> Iterator[Path]:
    """Pegboard and other libraries are left out."""
    package = name.partition(".")[0]
    if package != "pegboard" and package not in sys.stdlib_module_names:
        folders = [*folders, *[each for each in _installed_in(name) if not _holds_libraries(each)]]
    return _module_files(name, folders)


def _module_files(name: str, folders: Sequence[Path]) -> Iterator[Path]:
    """Where the module could be, and each package that it is in."""
    for folder in folders:
        for part in filter(None, name.split(".")):
            folder = folder / part
            yield from (folder / "__init__.py", folder.parent / f"{part}.py")


def _installed_in(name: str) -> list[Path]:
    """The folders from which Python would import the module's outermost package."""
    try:
        spec = find_spec(name.partition(".")[0])
    except (ImportError, ValueError):
        return []
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [Path(place).parent for place in places if place]


def _holds_libraries(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages")


def _syntax_of(path: Path) -> Iterator[ast.AST]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.walk(ast.parse(_contents(path)))
    except (SyntaxError, ValueError, RecursionError):  # loading the bot will report it
        return iter(())


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  # `Path` raises for a name that is too long


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
