"""From files, arena runs and records to batches of rows."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import TypedDict, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pegboard.engine.record import Record, RecordError, parse_records
from pegboard.engine.record.errors import quoted
from pegboard.training.decisions.replaying import ReplayedGame, replay_with_engine
from pegboard.training.decisions.standard_form import replay_together

T = TypeVar("T")

Source = str | os.PathLike[str] | Record
"""A file of records, the `--output` folder of an arena run, or a record."""

_GAMES_IN_A_BATCH = 100
_END_OF_A_GAME = re.compile(rb"\nResult [^\n\r]*\n\n(?=\[)")


class Decisions(TypedDict):
    """A row for each decision, in the order of play."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    action: NDArray[np.intp]
    outcome: NDArray[np.int8]
    """1 if the player went on to win the game, -1 if they lost, and 0 if it is unfinished."""
    game: NDArray[np.intp]
    """From 1, counting through all the sources."""
    seat: NDArray[np.intp]
    player: NDArray[np.str_]


def read_decisions(
    *sources: Source, player: str | None = None, code_page: str = "cp1252"
) -> Decisions:
    """Every decision, or every one of `player`'s. A game takes about 200 kB.

    Raises `RecordError` for a source that is malformed or illegal, or if there is no decision.
    """
    return _joined(list(decision_batches(sources, player, code_page)))


def decision_batches(
    sources: Iterable[Source], player: str | None, code_page: str
) -> Iterator[Decisions]:
    games = (game for source in sources for game in _games_in(source, code_page))
    names: dict[str, None] = {}
    is_empty = True
    for batch in _in_batches(enumerate(games, 1)):
        names |= {name: None for _, game in batch for name in game.players}
        rows = _joined([_rows(number, game, player) for number, game in batch])
        if len(rows["action"]):
            is_empty = False
            yield rows
    if is_empty and player is not None and names and player not in names:
        known = ", ".join(map(quoted, islice(names, 10))) + (", …" if len(names) > 10 else "")
        raise RecordError(f"Nobody in these games is called {quoted(player)}. There are {known}.")
    if is_empty:
        raise RecordError("There is no decision in these games.")


def _rows(number: int, game: ReplayedGame, player: str | None) -> Decisions:
    names = np.array(game.players)[game.seats]
    kept = slice(None) if player is None else names == player
    seats = game.seats[kept]
    outcomes = [0 if game.winner is None else 1 if seat == game.winner else -1 for seat in (0, 1)]
    return {
        "observation": game.observations[kept],
        "action_mask": game.masks[kept],
        "action": game.actions[kept],
        "outcome": np.array(outcomes, np.int8)[seats],
        "game": np.full(len(seats), number),
        "seat": seats,
        "player": names[kept],
    }


def _joined(parts: Sequence[Decisions]) -> Decisions:
    columns = zip(*[part.values() for part in parts], strict=True)
    return cast(Decisions, dict(zip(parts[0], map(np.concatenate, columns), strict=True)))


def _games_in(source: Source, code_page: str) -> Iterator[ReplayedGame]:
    if isinstance(source, Record):
        yield replay_with_engine(source)
        return
    path = _file_of(Path(source))
    try:
        yield from _games_in_text(path.read_bytes(), code_page)
    except RecordError as error:
        where = f"{path}, line {error.line}" if error.line else path
        raise type(error)(f"{where}: {error.message}") from None


def _file_of(path: Path) -> Path:
    if path.is_dir() and not (path := path / "games.crib").exists():
        raise RecordError(f"{path.parent} has no games.crib. Name the --output folder of a run.")
    if not path.is_file():
        raise RecordError(f"There is no file {path}. Name a file of records, or a run's folder.")
    return path


def _games_in_text(data: bytes, code_page: str) -> Iterator[ReplayedGame]:
    ends = [found.end() for found in _END_OF_A_GAME.finditer(data)]
    for spans in _in_batches(pairwise([0, *ends, len(data)])):
        texts = [data[start:end] for start, end in spans]
        quickly = replay_together(texts, code_page)
        for (start, _), text, game in zip(spans, texts, quickly, strict=True):
            if game:
                yield game
                continue
            try:
                yield from map(replay_with_engine, parse_records(text, code_page=code_page))
            except RecordError:
                # Fail again below as many blank lines, so that the message has the file's lines.
                blank_lines = b"\n" * len(data[:start].splitlines())
                for record in parse_records(blank_lines + text, code_page=code_page):
                    replay_with_engine(record)
                raise


def _in_batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _GAMES_IN_A_BATCH)):
        yield batch
