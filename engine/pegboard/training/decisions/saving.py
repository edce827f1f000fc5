"""Writing decisions to a file, a batch at a time, so that they need not fit in memory."""

import errno
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from pegboard.training.decisions.reading import Decisions, Source, decision_batches
from pegboard.training.observations import FEATURES

_FIRST_FRACTION = FEATURES["points_to_go"].start
"""Every feature before this one is 0 or 1."""


def save_decisions(
    *sources: Source,
    to: str | os.PathLike[str],
    player: str | None = None,
    code_page: str = "cp1252",
) -> int:
    """Write what `read_decisions` gives to a new `.npz` or `.jsonl` file. Returns how many rows.

    After an error there is no file.
    """
    path = Path(to)
    if (write := WRITERS.get(path.suffix.lower())) is None:
        raise ValueError(f"The file's name must end in .npz or .jsonl, and {path.name} does not.")
    if path.exists():
        raise FileExistsError(errno.EEXIST, "It exists already. Choose another name", str(path))
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "There is no such folder", str(path.parent))
    with TemporaryDirectory(prefix=".pegboard-", dir=path.parent) as folder:
        draft = Path(folder, "draft")
        rows = write(decision_batches(sources, player, code_page), draft)
        draft.rename(path)
    return rows


def _write_npz(batches: Iterable[Decisions], path: Path) -> int:
    """An array's length comes before its rows, so the batches wait in files beside `path`."""
    rows = count = 0
    no_rows: dict[str, np.ndarray] = {}
    for count, batch in enumerate(batches, 1):
        rows += len(batch["action"])
        for name, array in batch.items():
            assert isinstance(array, np.ndarray)
            np.save(path.with_name(f"{name}-{count}.npy"), array)
            # This widens the type of `player` to hold the longest name.
            no_rows[name] = np.concatenate([no_rows.get(name, array[:0]), array[:0]])
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, like in no_rows.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                header = np.lib.format.header_data_from_array_1_0(like)
                np.lib.format.write_array_header_1_0(
                    file, header | {"shape": (rows, *like.shape[1:])}
                )
                for number in range(1, count + 1):
                    part = np.load(path.with_name(f"{name}-{number}.npy"))
                    file.write(part.astype(like.dtype, copy=False).tobytes())
    return rows


def _write_json_lines(batches: Iterable[Decisions], path: Path) -> int:
    rows = 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for batch in batches:
            rows += len(batch["action"])
            lines = zip(
                batch["game"].tolist(),
                batch["seat"].tolist(),
                map(json.dumps, batch["player"].tolist()),
                batch["action"].tolist(),
                batch["outcome"].tolist(),
                _digits(batch["action_mask"]),
                _digits(batch["observation"][:, :_FIRST_FRACTION]),
                _fractions(batch["observation"][:, _FIRST_FRACTION:]),
                strict=True,
            )
            file.writelines(
                f'{{"game":{game},"seat":{seat},"player":{player},"action":{action},'
                f'"outcome":{outcome},"action_mask":[{mask}],"observation":[{digits},{rest}]}}\n'
                for game, seat, player, action, outcome, mask, digits, rest in lines
            )
    return rows


def _digits(rows: np.ndarray) -> list[str]:
    """Each row of zeros and ones, with commas. `json.dumps` would be several times slower."""
    text = np.full((len(rows), 2 * rows.shape[1]), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = rows.astype(np.uint8) + ord("0"), ord("\n")
    return text.tobytes().decode().splitlines()


def _fractions(rows: np.ndarray) -> Iterable[str]:
    """Each row with commas, in the fewest digits that give the same 32-bit floats."""
    values, places = np.unique(rows, return_inverse=True)
    texts = np.array([str(value) for value in values], object)
    return map(",".join, texts[places.reshape(rows.shape)].tolist())


WRITERS: dict[str, Callable[[Iterable[Decisions], Path], int]] = {
    ".npz": _write_npz,
    ".jsonl": _write_json_lines,
}
