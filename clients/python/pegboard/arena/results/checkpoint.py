"""What a run keeps in its folder to be carried on: its plan, and each game's outcome."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError
from pegboard.arena.players.seated import Conduct
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.schedule import Fixture

PLAN, OUTCOMES = "run.json", "outcomes.jsonl"
_FORMAT = 1
_DAMAGE = ValueError, KeyError, TypeError, AttributeError, RecursionError


def write_plan(folder: Path, plan: Mapping[str, Any]) -> None:
    draft = folder / f"{PLAN}.new"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft.write_text(_with_checksum({"format": _FORMAT, **plan}, indent=2), "utf-8")
        draft.replace(folder / PLAN)
    except OSError as error:
        raise ArenaError(f"{folder / PLAN} cannot be written: {error.strerror}.") from None


def read_plan(folder: Path) -> dict[str, Any]:
    try:
        plan: dict[str, Any] = json.loads((folder / PLAN).read_bytes())
        is_whole, is_ours = _is_whole(plan), plan.pop("format") == _FORMAT
    except (OSError, *_DAMAGE):
        raise ArenaError(
            f"{folder} has no {PLAN} that can be read. Name the --output folder of a run."
        ) from None
    if not is_ours:
        raise ArenaError(f"{folder} was saved by a newer Pegboard. Upgrade this one.")
    if not is_whole:
        raise ArenaError(f"{folder / PLAN} has been changed. Put it back, or start a new run.")
    return plan


def outcome_line(outcome: Outcome, sizes: Mapping[str, int]) -> str:
    """`sizes` are those of the record files that the game was added to."""
    points = [[[*part, total] for part, total in side.items()] for side in outcome.points]
    conduct = [astuple(side) for side in outcome.conduct]
    saved = {name: getattr(outcome, name) for name in Outcome.__slots__ if name != "record"}
    return _with_checksum(saved | {"points": points, "conduct": conduct, "sizes": sizes}) + "\n"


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
                if not _is_whole(saved := json.loads(line)):
                    raise ValueError
                sizes = saved.pop("sizes") | {OUTCOMES: size}
                yield _outcome(**saved), sizes
            except _DAMAGE:
                raise ArenaError(f"{folder / OUTCOMES} is damaged at line {number}.") from None


def _with_checksum(fields: dict[str, Any], indent: int | None = None) -> str:
    """One wrong digit could otherwise change a result, or cut the file of records short."""
    return json.dumps(fields | {"checksum": _checksum(fields)}, indent=indent, default=str)


def _is_whole(fields: dict[str, Any]) -> bool:
    """Takes the checksum out of the fields."""
    return bool(fields.pop("checksum", None) == _checksum(fields))


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields, default=str).encode())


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
