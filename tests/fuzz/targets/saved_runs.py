"""A saved arena run. An input is its run.json, a NUL and its outcomes.jsonl.

A changed plan could name any program, folder or server. So it is read, and its games are counted,
but nothing that it names is opened.
"""

import re
from concurrent.futures import Future
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from pegboard.arena import ArenaError, Interrupted, Sprt, contest, resume, run_arena
from pegboard.arena.results.checkpoint import OUTCOMES, PLAN, read_outcomes
from tests.fuzz.kit import ODD_TEXT

_VALUES = [
    b"null",
    b"true",
    b"-1",
    b"0",
    b"1",
    b"2.5",
    b"NaN",
    b"1e999",
    b'""',
    b'"x"',
    b"[]",
    b"{}",
]
_VALUES += [b"[1]", b'{"a": 1}', b'"\\ud800"', b'"\\u0000"', b"9" * 400, b"[" * 2000]

WORDS = [*_VALUES, *ODD_TEXT]


def seeds():
    files = _saved()
    return [files[PLAN] + b"\0" + files[OUTCOMES], files[PLAN]]


def mutated(data, random):
    """By whole values, which leaves it JSON."""
    if not (values := list(re.finditer(rb'(?<=: )(?:"[^"]*"|[\w.-]+|[\[{][^\[\]{}]*[\]}])', data))):
        return data
    value = random.choice(values)
    return data[: value.start()] + random.choice(_VALUES) + data[value.end() :]


def check(data):
    plan, _, outcomes = data.partition(b"\0")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in (_saved() | {PLAN: plan, OUTCOMES: outcomes}).items():
            (folder / file).write_bytes(content)
        try:
            with (
                patch.object(contest.Contest, "_executor", lambda *_: _NoGames),
                patch.object(contest.Contest, "_enter", lambda self, _: (self.entrants, {})),
                patch.object(contest, "fingerprint", _fingerprint),
            ):
                resume(folder)
        except ArenaError as error:
            assert str(error)
            return
        except Interrupted:
            pass
        counted = _games_in(folder)
        assert counted == _outcomes()[: len(counted)], "A changed game was counted."
        records = (folder / "games.crib").read_bytes()
        assert records.count(b"\nResult ") == len(counted), "A game's record was lost."


class _NoGames:
    def __init__(self, entrants, referee, *_):
        assert referee.move_time > 0 and all(isinstance(e.parameters, dict) for e in entrants)

    def load(self, _):
        (loaded := Future()).set_result(None)
        return loaded

    def play(self, _):
        raise Interrupted

    def close(self):
        pass


def _fingerprint(entrant):
    return entrant.source.lower()


@cache
def _saved():
    with TemporaryDirectory() as name, patch.object(contest, "fingerprint", _fingerprint):
        run_arena("greedy", "random", games=3, seed=1, jobs=1, sprt=Sprt(), output=name)
        return {file: Path(name, file).read_bytes() for file in (PLAN, OUTCOMES, "games.crib")}


@cache
def _outcomes():
    with TemporaryDirectory() as name:
        Path(name, OUTCOMES).write_bytes(_saved()[OUTCOMES])
        return _games_in(Path(name))


def _games_in(folder):
    """Without their timings, which differ from one run to the next."""
    return [replace(outcome, conduct=()) for outcome, _ in read_outcomes(folder)]
