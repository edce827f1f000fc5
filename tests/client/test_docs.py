"""The programs in docs/sdk.md run, and the names in its tables exist."""

import re

import pytest

from pegboard.client import Client, MatchUpdate
from tests.engine.pages import examples, page
from tests.processes import free_port

SDK = page("sdk.md")


@pytest.mark.parametrize(("number", "games"), [(0, 1), (1, 2)])
def test_each_program_plays_to_121(number, games, capsys):
    programs = examples(SDK, "python")
    assert len(programs) == 2
    exec(programs[number], {"__name__": "__main__"})
    assert len(re.findall(r"\w+ won \((?:121, \d+|\d+, 121)\)\n", capsys.readouterr().out)) == games


async def test_the_tables_name_what_exists():
    async with Client(f"127.0.0.1:{free_port()}") as client:
        for title, thing in [("Client", client), ("MatchUpdate", MatchUpdate)]:
            rows = SDK.partition(f"| `{title}` | |\n")[2].partition("\n\n")[0]
            names = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|(.*?)\|", rows)))
            assert names
            assert set(names) <= set(dir(thing))
