"""What the commands print for programs: JSON keys, CSV columns and exit statuses.

It runs them against a server of its own. Each line of the script must always give the same keys.
"""

import asyncio
import csv
import json
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import AsyncExitStack, chdir
from pathlib import Path
from typing import Any

from typer.testing import CliRunner

from pegboard.cli.application import application
from pegboard.cli.main import COMMANDS
from pegboard.client import private_server
from pegboard.server.players.operator_code import operator_code

_SCRIPT = """
score 5H 5C 5D JS 5S
peg --pone "KC 9D 7H 4S" --dealer "QD TC JH 2S" KC QD 9D 2S 7H TC 4S JH
hint 5H 5C 6D 7S JD KH
replay {record}
verify {record}
review {record}
arena greedy random --games 2 --seed 1 --jobs 1 --sprt --output arena
bot greedy --name Pat --challenge random --matches 1 --clock 1h --rated
matches Pat
rating Pat
leaderboard --bots
lobby
sign-in {operator}
account add-device
account devices
operator players
tournament create Night --over-the-board --season Spring --set rounds=1 --set playoff=true
tournament import roster.csv
tournament settings playoff_size=2 best_of=1
tournament settings
tournament codes
tournament start
tournament result Ana 121-90
tournament pairings --round 1
tournament standings
tournament scorecard Ana
tournament bracket
tournament season
tournament log
tournament show
tournament list
tournament export standings --output standings.csv
tournament export results --output results.csv
"""
_SAVED = {
    "arena/ranking.csv": "pegboard arena's ranking.csv",
    "standings.csv": "pegboard tournament export standings",
    "results.csv": "pegboard tournament export results",
}


def facts(repository: Path) -> list[str]:
    record = shlex.quote(str(repository / "docs/examples/whole-game.crib"))
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        asyncio.Runner() as loop,  # idle between its turns, since each command runs its own
    ):
        stack, store = AsyncExitStack(), str(Path(folder, "games.sqlite"))
        address = loop.run(stack.enter_async_context(private_server(store)))
        try:
            code = loop.run(operator_code(store, replace=False))
            return [*_run(_SCRIPT.format(operator=code, record=record), Path(folder), address)]
        finally:
            loop.run(stack.aclose())


def _run(script: str, folder: Path, address: str) -> Iterator[str]:
    (folder / "roster.csv").write_text("Name,Member number\nAna,1\nBo,2\n")
    settings = {"PEGBOARD_HOME": str(folder), "PEGBOARD_SERVER": address}
    runner = CliRunner(env={"PEGBOARD_TOKEN": None, "PEGBOARD_NAME": None, **settings})
    pegboard = application(COMMANDS)
    for line in script.strip().splitlines():
        done = runner.invoke(pegboard, [*shlex.split(line), "--json"], catch_exceptions=False)
        name = re.findall(r"^(?:(?:account|operator|tournament) )?\S+", line)[0]
        subject = f"pegboard {name} --json"
        yield f"{subject}: ends with the status {done.exit_code} in our example"
        for printed in done.stdout.splitlines():
            yield from (f"{subject}: gives {key}" for key in keys_in(json.loads(printed)))
    for file, subject in _SAVED.items():
        heading = next(csv.reader((folder / file).read_text("utf-8-sig").splitlines()))
        yield from (f"{subject}: has {name} in column {n}" for n, name in enumerate(heading, 1))


def keys_in(value: Any, path: str = "") -> Iterator[str]:
    """Each with its kind. A null has none, since it stands for a value that is not there yet."""
    if isinstance(value, dict):
        kind = f"({value['event']})" if isinstance(value.get("event"), str) else ""
        for key, item in value.items():
            yield f"{path}{kind}.{key}"
            yield from keys_in(item, f"{path}{kind}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from keys_in(item, f"{path}[]")
    elif value is not None:
        yield f"{path} as {({bool: 'true or false', str: 'text'}).get(type(value), 'a number')}"
