"""The examples in docs/records.md are true."""

import doctest
import re
from pathlib import Path

from pegboard.engine.record import record_game, replay, verify, write_record
from tests.engine.record.kit import read

ROOT = Path(__file__).parents[3]


def examples(language):
    page = (ROOT / "docs/records.md").read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_short_form_is_the_same_game_as_the_full_one():
    full, short, _ = examples("record")
    typed = read(short)
    record = record_game(
        replay(typed).events, rules=typed.rules, players=typed.players, tags=read(full).tags
    )
    assert write_record(record) == full


def test_the_muggins_example():
    assert replay(read(examples("record")[2])).game.scores == (27, 6)


def test_the_example_file_is_what_pegboard_writes_and_its_deals_check():
    text = (ROOT / "docs/examples/whole-game.crib").read_text(encoding="utf-8")
    assert verify(read(text)).deals_checked
    assert text.partition("\n")[2] == write_record(read(text))


def test_the_python_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    session = doctest.DocTestParser().get_doctest("".join(examples("pycon")), {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted
    assert not failed
