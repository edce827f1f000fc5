"""The examples in docs/records.md are true."""

from pegboard.engine.record import record_game, replay, verify, write_record
from tests.engine.pages import ROOT, examples, page, run_session
from tests.engine.record.kit import read

PAGE = page("records.md")


def test_the_short_form_is_the_same_game_as_the_full_one():
    full, short, _ = examples(PAGE, "record")
    typed = read(short)
    record = record_game(
        replay(typed).events, rules=typed.rules, players=typed.players, tags=read(full).tags
    )
    assert write_record(record) == full


def test_the_muggins_example():
    assert replay(read(examples(PAGE, "record")[2])).game.scores == (27, 6)


def test_the_example_file_is_what_pegboard_writes_and_its_deals_check():
    text = (ROOT / "docs/examples/whole-game.crib").read_text(encoding="utf-8")
    assert verify(read(text)).deals_checked
    assert text.partition("\n")[2] == write_record(read(text))


def test_the_python_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    run_session(PAGE)
