import json
import re
from functools import cache
from random import Random

import numpy as np
import pytest

from pegboard.engine import Counting, Game, Rules, Shuffle, view_for
from pegboard.engine.record import (
    IllegalRecord,
    RecordError,
    parse_records,
    record_game,
    write_record,
)
from pegboard.training import FEATURES, action_for, observe, read_decisions, save_decisions
from pegboard.training.decisions import reading
from pegboard.training.decisions.standard_form import replay_together
from tests.arena.kit import EXAMPLES, arena_json, pegboard

NAMES = "Ana", 'Đuro "Đ" \\ Šimić'
ONE_DEAL = """[First "Ana"]
Deal 1 by First
Dealer   2H 3D KH KS / 4C 5S
Pone     AC 6S 9S JD / 3H QD
Starter  5H
Play     JD KH 9S 2H
"""


@cache
def played(seed, rules=Rules(), scores=(0, 0)):  # noqa: B008
    """A random game's record, and its rows as the PettingZoo environment would show them."""
    random, rows = Random(seed), []
    game, events = Game.start(rules, Shuffle(random.randbytes(8)), scores=scores)
    while seats := game.to_move:
        view, move = view_for(game, seats[0]), random.choice(game.legal_moves(seats[0]))
        rows.append({**observe(view), "action": action_for(move, view), "seat": view.seat})
        game, happened = game.move(view.seat, move)
        events += happened
    for row in rows:
        row["player"] = NAMES[row["seat"]]
        row["outcome"] = 1 if row["seat"] == game.result.winner else -1
    return write_record(record_game(events, rules=rules, players=NAMES)), rows


def file_of(folder, *texts):
    (path := folder / "games.crib").write_bytes("\n".join(texts).encode())
    return path


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for name, column in expected.items():
        assert np.array_equal(found[name], column), name


def columns(games):
    rows = [row | {"game": number} for number, (_, rows) in enumerate(games, 1) for row in rows]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def test_the_rows_are_what_each_seat_saw_and_did(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_GAMES_IN_A_BATCH", 7)
    standard = [played(1), played(2, Rules(61))] + [played(n, scores=(110, 112)) for n in range(40)]
    assert all(replay_together([text.encode() for text, _ in standard], "cp1252"))
    games = [
        played(3, Rules(61, Counting.MUGGINS)),
        *standard,
        played(4, Rules(61, Counting.MANUAL)),
    ]
    path = file_of(tmp_path, *[text for text, _ in games])
    assert_same(read_decisions(path), columns(games))
    assert_same(read_decisions(*parse_records(path.read_bytes())), columns(games))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_a_file_from_windows_gives_the_same_rows(tmp_path, encoding):
    games = [played(n, scores=(110, 112)) for n in range(3)]
    text = "\n".join(text for text, _ in games)
    for newline in ("\n", "\r\n"):
        (tmp_path / "games.crib").write_text(text, encoding, newline=newline)
        assert_same(read_decisions(tmp_path, code_page="cp1250"), columns(games))


def test_pone_lays_away_first_whoever_was_quicker(tmp_path):
    text = re.sub("(Pone .*\n)(Dealer .*\n)", r"\2\1", played(1)[0])
    assert replay_together([text.encode()], "cp1252")[0]
    assert_same(read_decisions(file_of(tmp_path, text)), columns([played(1)]))
    assert_same(read_decisions(*parse_records(text)), columns([played(1)]))


def test_no_row_shows_a_card_that_its_seat_had_not_seen():
    def anas(text):
        return read_decisions(*parse_records(text), player="Ana")

    assert_same(anas(ONE_DEAL.replace("AC 6S", "7C 8S").replace("3H QD", "TC TD")), anas(ONE_DEAL))
    other_starter = anas(ONE_DEAL.replace("5H", "8D"))["observation"]
    assert np.array_equal(other_starter[0], anas(ONE_DEAL)["observation"][0])
    assert other_starter[1:, FEATURES["starter"]].sum(axis=1).tolist() == [1, 1]


def test_an_unfinished_game_has_no_outcome_and_a_timeout_is_no_decision():
    rows = read_decisions(*parse_records(ONE_DEAL.replace("JD KH", "JD KH timeout")))
    assert rows["seat"].tolist() == [1, 0, 1, 1, 0]
    assert not rows["outcome"].any()
    resigned = read_decisions(*parse_records(ONE_DEAL + "Result First resigns"))
    assert resigned["outcome"].tolist() == [1, -1] * 3


def test_a_changed_record_is_refused_or_read_as_the_engine_reads_it(tmp_path):
    """The quick way passes over what is said in the play and the show, so that is left out."""
    text = re.sub(r"Show .*\n| go| \(\d+\)| = \d+|Cut .*\n", "", played(5, scores=(90, 95))[0])
    text = re.sub("\n\n+", "\n\n", text)
    assert replay_together([text.encode()], "cp1252")[0]
    random, refused = Random(1), 0
    words = list(re.finditer(r"\b([2-9ATJQK][CDHS]|\d+|First|Second|Pone|Dealer)\b", text))
    for word in words:
        other = random.choice([w[0] for w in words if w[0].isalpha() == word[0].isalpha()] + [""])
        path = file_of(tmp_path, changed := text[: word.start()] + other + text[word.end() :])
        try:
            expected = read_decisions(*parse_records(changed))
        except RecordError as error:
            refused += 1
            with pytest.raises(type(error), match=re.escape(error.message)):
                read_decisions(path)
        else:
            assert_same(read_decisions(path), expected)
    assert refused > len(words) / 2


def test_an_error_names_the_file_and_its_line_and_leaves_no_file(tmp_path):
    good = played(1)[0]
    path = file_of(tmp_path, good, good, re.sub(r"Score .*", "Score    0-0", good, count=1))
    line = path.read_text("utf-8").splitlines().index("Score    0-0") + 1
    for name in ("out.npz", "out.jsonl"):
        with pytest.raises(IllegalRecord, match=f"games.crib, line {line}: The score here is"):
            save_decisions(path, to=tmp_path / name)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "line 1: There is no game here"),
        (b"rank,name\n1,Ana\n", "line 1: A line cannot start with"),
        (b"PK\x03\x04\x81\x8d", "line 1: This is not text"),
        (ONE_DEAL.replace("JD KH", "KH JD").encode(), "line 6: KH is out of turn"),
        (ONE_DEAL.replace("/", "").partition("Starter")[0].encode(), "There is no decision"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, data, message):
    (tmp_path / "games.crib").write_bytes(data)
    with pytest.raises(RecordError, match=message):
        read_decisions(tmp_path)


def test_so_is_a_wrong_name(tmp_path):
    with pytest.raises(RecordError, match=r"has no games\.crib"):
        read_decisions(tmp_path)
    with pytest.raises(RecordError, match="There is no file"):
        read_decisions(tmp_path / "missing.crib")
    path = file_of(tmp_path, ONE_DEAL)
    with pytest.raises(RecordError, match=r"called 'Ivo'\. There are 'Ana', 'Second'"):
        read_decisions(path, player="Ivo")
    with pytest.raises(ValueError, match=r"must end in \.npz or \.jsonl"):
        save_decisions(path, to=tmp_path / "out.csv")
    with pytest.raises(FileNotFoundError, match="no such folder"):
        save_decisions(path, to=tmp_path / "missing" / "out.npz")
    (kept := tmp_path / "out.npz").write_text("mine")
    with pytest.raises(FileExistsError):
        save_decisions(path, to=kept)
    assert kept.read_text() == "mine"


def test_both_kinds_of_file_hold_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_GAMES_IN_A_BATCH", 1)
    path = file_of(tmp_path, ONE_DEAL, played(1)[0], played(3, Rules(61, Counting.MUGGINS))[0])
    expected = read_decisions(path)
    for name in ("out.npz", "out.jsonl"):
        assert save_decisions(path, to=tmp_path / name) == len(expected["action"])
    with np.load(tmp_path / "out.npz") as saved:
        assert_same(dict(saved), expected)
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
    lines = {name: np.array([row[name] for row in rows], expected[name].dtype) for name in rows[0]}
    assert_same(lines, expected)


@pytest.mark.slow
def test_the_command_saves_an_arena_runs_decisions(tmp_path):
    arena_json("steady", "random", "--games", 6, "--jobs", 1, "--output", "run", folder=tmp_path)
    words = "decisions", "run", "--player", "steady", "--json", "-o"
    said = json.loads(pegboard(*words, "steady.npz", folder=tmp_path).stdout)
    records = parse_records((tmp_path / "run" / "games.crib").read_bytes())
    with np.load(tmp_path / "steady.npz") as saved:
        assert_same(dict(saved), read_decisions(*records, player="steady"))
        assert said == {"file": "steady.npz", "decisions": len(saved["action"])}
    for output, message in (("steady.npz", "exists already"), ("steady.csv", "must end in")):
        refused = pegboard(*words, output, folder=tmp_path)
        assert refused.returncode == 1
        assert message in refused.stderr


@pytest.mark.slow
def test_a_runner_saves_all_of_a_ladders_games_and_the_server_has_a_few(tmp_path, server_address):
    def ladder(name, *words):
        return pegboard(
            "ladder", *words, "--name", name, "--server", server_address, "--json", folder=tmp_path
        )

    made = json.loads(ladder("Coach", "create", "Data", "--precision", 200).stdout)
    ladder("Mia", "join", made["entry_code"])
    ladder("Mia", "submit", EXAMPLES / "lowball.py", "--wait", 0)
    assert "no games for you yet" in ladder("Mia", "decisions", "-o", "early.npz").stderr
    run = "run", "--until-settled", "--trust", "--jobs", 1, "--records"
    assert "cannot be written" in ladder("Coach", *run, "missing/all.crib").stderr
    ladder("Coach", *run, "all.crib")
    everything = read_decisions(tmp_path / "all.crib")
    assert everything["game"][-1] == int(json.loads(ladder("Mia", "standings").stdout)["games"])

    for name in ("Mia", "Coach"):
        ladder(name, "decisions", "--player", "Mia v1", "-o", f"{name}.npz")
        with np.load(tmp_path / f"{name}.npz") as saved:
            assert set(saved["outcome"]) == {-1}
