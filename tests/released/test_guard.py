"""A break of each kind is caught, and an addition is not."""

import re
import shutil
import sys
from contextlib import suppress
from dataclasses import fields, make_dataclass, replace
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from typing import Annotated, Literal

import pytest
import typer
from release import PROTOS, REPOSITORY, release
from surface import commands, outputs, python, server, typescript
from surface.facts import breaks
from typer.main import get_command

LIBRARY = """
from abc import ABC, abstractmethod
from enum import Enum

__all__ = ["Bot", "Suit", "Event", "score"]

class Suit(Enum):
    CLUBS = 1
    HEARTS = 2

class Bot(ABC):
    def __init__(self, name):
        self.name = name

    @abstractmethod
    def play(self, view): ...

    async def rest(self) -> int: ...

Event = Suit | Bot

def score(hand, starter, *, is_crib=False): ...
"""


@pytest.fixture
def python_breaks(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def facts(name, source):
        (tmp_path / f"{name}.py").write_text(source)
        invalidate_caches()
        try:
            return [fact.removeprefix(name) for fact in python.facts([name])]
        finally:
            del sys.modules[name]

    def after(old, new):
        assert old in LIBRARY
        return breaks(facts("before", LIBRARY), facts("after", LIBRARY.replace(old, new)))

    return after


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (', "score"]', "]", ".score: is called"),
        ("hand, starter", "starter, hand", "takes hand as argument 1"),
        ("hand, starter", "cards, starter", "takes hand by keyword"),
        ("starter, *,", "*, starter,", "takes starter as argument 2"),
        ("is_crib=False", "is_crib=True", "defaults is_crib to False"),
        ("is_crib=False", "is_crib=False, rules", "new: .score: requires rules"),
        ("self, name)", "self, name, seed)", "new: .Bot: requires seed"),
        ("self.name", "self._name", ".Bot.name: is an attribute"),
        ("async def rest", "def rest", ".Bot.rest: is awaited"),
        ("-> int", "-> str", "returns int"),
        ("    async def", "    @abstractmethod\n    async def", "a subclass to define rest"),
        ("HEARTS", "CUPS", "has HEARTS"),
        ("Suit | Bot", "Suit | int", "may be Bot"),
    ],
)
def test_a_break_in_python_is_caught(python_breaks, old, new, told):
    assert told in "\n".join(python_breaks(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"score"]', '"score", "peg"]\ndef peg(cards): ...'),
        ("starter, *,", "starter=None, rules=None, *, quietly=True,"),
        ("*, is_crib", "is_crib"),
        ("HEARTS = 2", "SPADES = 2\n    HEARTS = 3"),
        ("Suit | Bot", "Suit | int | Bot"),
        ("    async def", "    def claim(self, view): ...\n    async def"),
    ],
)
def test_an_addition_in_python_passes(python_breaks, old, new):
    assert python_breaks(old, new) == []


def command_facts(name="play", flag="--to", to=121, variable="TO", choices=("a", "b"), seed=""):
    """`...` makes the seed required."""
    app = typer.Typer(add_completion=False, callback=lambda: None)

    @app.command(name)
    def play(
        to: Annotated[int, typer.Option(flag, envvar=variable)] = to,
        counting: Literal[choices] = "a",
        seed: str = typer.Option(seed),
    ): ...

    return list(commands.command_facts("x", get_command(app)))


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"name": "start"}, "x play: is a command"),
        ({"flag": "--target"}, "x play --to: takes a value"),
        ({"to": 61}, "defaults to 121"),
        ({"variable": "TARGET"}, "reads TO"),
        ({"choices": ("a", "c")}, "may be b"),
        ({"seed": ...}, "new: x play: requires --seed"),
    ],
)
def test_a_break_in_a_command_is_caught(change, told):
    assert told in "\n".join(breaks(command_facts(), command_facts(**change)))


def test_a_new_choice_passes_and_so_does_a_flag_that_becomes_optional():
    assert breaks(command_facts(seed=...), command_facts(choices=("a", "b", "c"))) == []


def test_a_json_key_may_be_added_but_not_lost_or_changed_in_kind():
    def after(game):
        before = {"games": [{"winner": 0, "note": None}]}
        return breaks(outputs.keys_in(before), outputs.keys_in({"games": [game]}))

    assert after({"winner": 1, "note": "late", "skunk": True}) == []
    assert after({"winner": 0}) == ["no longer true: .games[].note"]
    assert after({"winner": "Ana", "note": None}) == ["no longer true: .games[].winner as a number"]


def test_every_command_that_prints_json_has_its_keys_recorded():
    def commands_that(do, file):
        text = (REPOSITORY / "released" / file).read_text("utf-8")
        return set(re.findall(rf"^(.+) --json: {do}", text, re.MULTILINE))

    have_the_flag = commands_that("is a switch", "commands.txt")
    assert "pegboard score" in have_the_flag
    assert commands_that("gives", "outputs.txt") == have_the_flag


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("proto/pegboard/v1/error.proto", "card, hand.", "card.", "HELD: has the fact hand"),
        ("proto/pegboard/v1/error.proto", "ALREADY_EXISTS", "ABORTED", "code ALREADY_EXISTS"),
        (
            "server/pegboard/server/transport/http/site.py",
            '"/readyz"',
            '"/ready"',
            "serves /readyz",
        ),
        ("clients/web/src/app.tsx", 'case "join"', 'case "sit"', "shows #/join"),
        ("server/pegboard/server/common/metrics.py", '"moves"', '"actions"', "moves: is a counter"),
        ("server/pegboard/server/common/metrics.py", '["kind"]', '["type"]', "has the label kind"),
    ],
)
def test_a_lost_error_fact_route_or_metric_is_caught(tmp_path, file, old, new, told):
    for folder in ("proto/pegboard/v1", "server/pegboard/server", "clients/web/src"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    edit(tmp_path / file, old, new)
    (found,) = breaks(server.facts(REPOSITORY), server.facts(tmp_path))
    assert told in found


def test_a_lost_limit_or_preset_is_caught(monkeypatch):
    before = list(server.facts(REPOSITORY))
    names = [each.name for each in fields(server.Limits) if each.name != "player_streams"]
    monkeypatch.setattr(server, "Limits", make_dataclass("Limits", names))
    monkeypatch.setitem(server.PRESETS, "open", replace(server.PRESETS["open"], rounds=5))
    found = [each.partition(": ")[2] for each in breaks(before, server.facts(REPOSITORY))]
    assert found == [
        "limits: include player-streams",
        "tournament preset open: sets rounds to '12'",
    ]


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


PLAYER = "protocol.binpb", "pegboard/v1/player.proto"
MATCH_LOG = "logs.binpb", "pegboard/server/matches/log.proto"


@pytest.mark.parametrize(
    ("where", "old", "new", "is_break"),
    [
        (PLAYER, "string name = 2", "string title = 2", True),
        (PLAYER, "  PLAYER_KIND_BOT = 2;", "", True),
        (PLAYER, "string name = 2;", "string name = 2; string flag = 90;", False),
        (MATCH_LOG, "uint32 play = 7", "uint32 play = 90", True),
        (MATCH_LOG, "uint32 play = 7", "sint32 play = 7", True),
        (MATCH_LOG, "bool seeded = 3", "reserved 3", True),
        (MATCH_LOG, "uint32 play = 7;", "uint32 card = 7; bool nudge = 90;", False),
    ],
)
def test_protos(tmp_path, where, old, new, is_break):
    image, file = where
    real, copy = PROTOS[image], PROTOS[image]._replace(folder=tmp_path / "copy")
    for proto in real.folder.rglob("*.proto"):
        target = copy.folder / proto.relative_to(real.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(proto, target)
    real.record(tmp_path / image)
    edit(copy.folder / file, old, new)
    found = copy.breaks(tmp_path / image)
    assert bool(found) == is_break
    assert not any("syntax error" in line for line in found)


@pytest.mark.slow
def test_typescript(tmp_path):
    real, copy = REPOSITORY / "clients/typescript", tmp_path / "library"
    shutil.copytree(real, copy, ignore=shutil.ignore_patterns("node_modules", "dist"))
    (tmp_path / "node_modules").symlink_to(REPOSITORY / "node_modules")
    before = typescript.facts(real)

    edit(
        copy / "src/client.ts",
        "  close(): void {",
        "  ping(n: number): void {}\n  close(now = true): void {",
    )
    edit(copy / "src/gen/pegboard/v1/error_pb.ts", "  BANNED =", "  NEWER = 900,\n  BANNED =")
    assert breaks(before, typescript.facts(copy)) == []

    edit(copy / "src/index.ts", 'export { checkDeals } from "./deals.js";', "")
    edit(copy / "src/client.ts", "now = true", "now: boolean")
    edit(copy / "src/client.ts", "signed?: boolean", "signed: boolean")
    edit(copy / "src/client.ts", "  spectate(matchId", "  watch(matchId")
    found = "\n".join(breaks(before, typescript.facts(copy)))
    assert "checkDeals: is exported" in found
    assert "Client.close: requires argument 1" in found
    assert "CallOptions: requires signed" in found
    assert "Client.spectate: returns" in found


def test_a_release_records_additions_and_a_break_only_by_force(tmp_path):
    def recorded_after(facts, **how):
        with suppress(SystemExit):
            release(tmp_path, {"facts.txt": facts}, {}, **how)
        return (tmp_path / "facts.txt").read_text().splitlines()

    with pytest.raises(SystemExit):  # or deleting the file would switch the guard off
        release(tmp_path, {"facts.txt": {"a: exists"}}, {}, check=True)
    assert recorded_after({"a: exists"}, force=True) == ["a: exists"]
    assert recorded_after({"a: exists", "b: exists"}, check=True) == ["a: exists"]
    assert recorded_after({"a: exists", "b: exists"}) == ["a: exists", "b: exists"]
    for how in ({}, {"check": True}):
        with pytest.raises(SystemExit, match="breaks what was released"):
            release(tmp_path, {"facts.txt": {"b: exists"}}, {}, **how)
    assert recorded_after({"c: exists"}) == ["a: exists", "b: exists"]
    assert recorded_after({"c: exists"}, force=True) == ["c: exists"]


def test_the_docs_and_examples_import_only_public_names():
    files = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md")]
    text = "\n".join(f.read_text("utf-8") for f in [*files, *REPOSITORY.glob("examples/*.py")])
    imports = re.findall(r"from (pegboard(?!\.v1)[\w.]*) import (\([^)]*\)|[\w, ]+)", text)
    assert len(imports) > 10
    for module, names in imports:
        assert module in python.PUBLIC
        if module != "pegboard.training" or find_spec("pettingzoo"):
            wanted = set(re.findall(r"\w+", re.sub(r" as \w+", "", names)))
            assert wanted <= set(import_module(module).__all__), module
