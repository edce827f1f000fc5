"""What the commands print for programs: JSON keys, CSV columns and exit statuses.

It runs them against a server of its own. Each line of the script must always give the same keys.
A line can use what an earlier command printed, as in `{bot[id]}`.
"""

import asyncio
import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AsyncExitStack, chdir
from pathlib import Path
from typing import Any

from typer.testing import CliRunner

from pegboard.cli.application import application
from pegboard.cli.main import COMMANDS
from pegboard.client import private_server
from pegboard.client.private_server import SERVER_PROGRAM
from pegboard.server.admin.operator_code import operator_code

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
bot greedy --name Pat --challenge greedy --matches 1 --seed 1
watch {bot[id]}
conformance --only deal -- {python} -c pass
load --games 1 --seconds 1
lobby
sign-in {operator}
account add-device
account devices
operator players
operator backups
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
tournament create Cards --over-the-board --set rounds=3
tournament use {create[entry_code]}
tournament register {create[entry_code]} --name Cy
tournament register {create[entry_code]} --name Di
tournament add Ed
tournament add Flo
tournament new-code Ed
tournament director Ed
tournament withdraw Flo
tournament bring-back Flo
tournament over-the-board Flo
tournament start
tournament pair-again Cy Di
tournament pause
tournament resume
tournament report 121-90 --name Cy
tournament confirm --name Di
tournament correct Cy 121-80
tournament forfeit Ed
tournament results 121-90 -
tournament finish
tournament places
tournament create Paper --preset grass-roots --set rounds=1 --name Operator
club add Gita --name Operator
club add Hana --name Operator
club edit Hana --member-number 3 --name Operator
club merge Hana --into Gita --name Operator
club unmerge Hana --name Operator
club rename Peggers --name Operator
club director Cy --name Operator
club members --name Operator
club list --name Operator
tournament here Ana Bo Gita Hana
tournament anchor Ana
tournament start
tournament reseat 1 --yes
tournament schedule
tournament announce Tea
tournament card Ana 2/1 +9
tournament import-cards cards.csv
tournament cards
tournament cross-check
tournament create Open --over-the-board --set rounds=1 --set playoff=true --set playoff_size=2
tournament here Ana Bo Gita Hana
tournament start
tournament results 121-90 121-100
tournament consolation
players Di
block Di --name Cy
block --name Cy
decisions arena --output decisions.npz
ladder create Term --precision 200 --name Operator
ladder set --submissions-a-day 5 --name Operator
ladder join {create[entry_code]} --name Cy
ladder join {create[entry_code]} --name Di
ladder submit {bot_file} --wait 0 --name Cy
ladder run --trust --until-settled --jobs 1 --name Operator
ladder standings --name Operator
ladder versions --name Cy
ladder decisions --output lost.npz --name Cy
ladder list --name Operator
ladder hand-over --from Cy --to Di --name Operator
ladder director Di --name Operator
ladder export marks.csv --name Operator
ladder remove Di --name Operator
ladder freeze --name Operator
ladder delete --ladder Term --name Operator
tournament rehearse --players 2 --set rounds=1 --set playoff=true --set playoff_size=2
"""
# On a busy machine any of these can be null, so their kinds are not facts.
_MEASURED = r"\.(median_ms|p99_ms|generator\.p99_late_ms|room_for_games) as "
_SAVED = {
    "arena/ranking.csv": "pegboard arena's ranking.csv",
    "standings.csv": "pegboard tournament export standings",
    "results.csv": "pegboard tournament export results",
    "marks.csv": "pegboard ladder export",
}


def facts(repository: Path) -> list[str]:
    record = repository / "docs/examples/whole-game.crib"
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        asyncio.Runner() as loop,  # idle between its turns, since each command runs its own
    ):
        stack, store = AsyncExitStack(), str(Path(folder, "games.sqlite"))
        address = loop.run(stack.enter_async_context(private_server(store)))
        try:
            code = loop.run(operator_code(store, replace=False))
            known = {"operator": code, "record": str(record), "python": sys.executable}
            known["bot_file"] = str(repository / "examples/lowball.py")
            quoted = {name: shlex.quote(value) for name, value in known.items()}
            return [*_run_script(quoted, Path(folder), address), *_run_programs(folder, store)]
        finally:
            loop.run(stack.aclose())


def _run_script(known: dict[str, Any], folder: Path, address: str) -> Iterator[str]:
    (folder / "roster.csv").write_text("Name,Member number\nAna,1\nBo,2\n")
    (folder / "cards.csv").write_text(
        "Name,Game points,Wins,Spread\nBo,0,0,-8\nGita,2,1,5\nHana,0,0,-5\n"
    )
    settings = {"PEGBOARD_HOME": str(folder), "PEGBOARD_SERVER": address}
    runner = CliRunner(env={"PEGBOARD_TOKEN": None, "PEGBOARD_NAME": None, **settings})
    pegboard = application(COMMANDS)
    for line in _SCRIPT.strip().splitlines():
        name = re.findall(r"^(?:(?:account|club|ladder|operator|tournament) )?\S+", line)[0]
        words = [*name.split(), "--json", *shlex.split(line.removeprefix(name).format_map(known))]
        done = runner.invoke(pegboard, words, catch_exceptions=False)
        printed = done.stdout.splitlines()
        yield f"pegboard {name} --json: ends with the status {done.exit_code} in our example"
        yield from _keys_given(f"pegboard {name}", printed)
        if printed:
            known[name.split()[-1]] = json.loads(printed[-1])
    for file, subject in _SAVED.items():
        heading = next(csv.reader((folder / file).read_text("utf-8-sig").splitlines()))
        yield from (f"{subject}: has {name} in column {n}" for n, name in enumerate(heading, 1))


def _run_programs(folder: str, store: str) -> Iterator[str]:
    """Those that need a process: `host` runs until it is stopped, and the other is the server's."""
    host = "host", "--host", "127.0.0.1", "--port", "0", "--no-browser"
    programs = {
        "pegboard host": (sys.executable, "-m", "pegboard.cli", *host),
        "pegboard-server operator": (*SERVER_PROGRAM, "operator", "--current", "--store", store),
    }
    env = {name: value for name, value in os.environ.items() if not name.startswith("PEGBOARD_")}
    env["PEGBOARD_HOME"] = folder
    for command, words in programs.items():
        with subprocess.Popen([*words, "--json"], stdout=subprocess.PIPE, env=env) as program:
            assert program.stdout
            printed = program.stdout.readline().decode()
            program.terminate()
        yield from _keys_given(command, printed.splitlines())


def _keys_given(command: str, printed: Iterable[str]) -> Iterator[str]:
    for key in (key for line in printed for key in keys_in(json.loads(line))):
        if not re.match(_MEASURED, key):
            yield f"{command} --json: gives {key}"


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
