"""What a run keeps in its folder to be carried on: its plan, and each game's outcome."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError
from pegboard.arena.players.seated import Conduct
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.schedule import Fixture

PLAN, OUTCOMES = "run.json", "outcomes.jsonl"
_FORMAT = 1


def write_plan(folder: Path, plan: Mapping[str, Any]) -> None:
    draft = folder / f"{PLAN}.new"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps({"format": _FORMAT, **plan}, indent=2, default=str), "utf-8")
        draft.replace(folder / PLAN)
    except OSError as error:
        raise ArenaError(f"{folder / PLAN} cannot be written: {error.strerror}.") from None


def read_plan(folder: Path) -> dict[str, Any]:
    try:
        plan: dict[str, Any] = json.loads((folder / PLAN).read_bytes())
        is_ours = plan.pop("format") == _FORMAT
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise ArenaError(
            f"{folder} has no {PLAN} that can be read. Name the --output folder of a run."
        ) from None
    if not is_ours:
        raise ArenaError(f"{folder} was saved by a newer Pegboard. Upgrade this one.")
    return plan


def outcome_line(outcome: Outcome, sizes: Mapping[str, int]) -> str:
    """`sizes` are those of the record files that the game was added to."""
    points = [[[*part, total] for part, total in side.items()] for side in outcome.points]
    conduct = [astuple(side) for side in outcome.conduct]
    saved = {name: getattr(outcome, name) for name in Outcome.__slots__ if name != "record"}
    return json.dumps(saved | {"points": points, "conduct": conduct, "sizes": sizes}) + "\n"


def read_outcomes(folder: Path) -> Iterator[tuple[Outcome, dict[str, int]]]:
    """With each, the sizes of files once it was saved. A last line that was cut off is left out."""
    if not (folder / OUTCOMES).exists():
        return
    size = 0
    with (folder / OUTCOMES).open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n"):
                return
            size += len(line)
            try:
                saved = json.loads(line)
                sizes = saved.pop("sizes") | {OUTCOMES: size}
                yield _outcome(**saved), sizes
            except (ValueError, TypeError, KeyError, AttributeError):
                raise ArenaError(f"{folder / OUTCOMES} is damaged at line {number}.") from None


def _outcome(fixture: Any, conduct: Any, points: Any, **rest: Any) -> Outcome:
    number, (first, second), deals, seed = fixture
    one, other = (Counter({(dealt, part): n for dealt, part, n in side}) for side in points)
    return Outcome(
        Fixture(number, (first, second), deals, seed),
        conduct=(Conduct(*conduct[0]), Conduct(*conduct[1])),
        points=(one, other),
        **rest,
    )


def describe(entrant: Entrant) -> dict[str, Any]:
    return asdict(entrant) | {"parameters": repr(dict(entrant.parameters))}


def fingerprint(entrant: Entrant) -> str:
    """Of its folder, or else of its file or the files that its command names."""
    if entrant.is_house_bot:
        return version("pegboard")
    files: list[Path] = []
    if entrant.folder:
        files = [path for path in entrant.folder.rglob("*") if "__pycache__" not in path.parts]
    elif entrant.is_program:
        files = list(map(Path, entrant.command))
    elif entrant.file:
        files = [entrant.file]
    elif not entrant.is_online:
        files = _module_files(entrant.source.partition(":")[0])
    digest = sha256()
    for path in sorted(files):
        try:
            digest.update(sha256(path.read_bytes()).digest() if path.is_file() else b"")
        except OSError:  # as for an argument that is too long to be a file's name
            continue
    return digest.hexdigest()


def _module_files(name: str) -> list[Path]:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        spec = None
    return [Path(spec.origin) if spec and spec.origin else Path(f"{name.replace('.', '/')}.py")]
