"""The examples in docs/training.md are true."""

import shlex

import pytest

from pegboard.training import FEATURES, BatchedEnv
from tests.arena.kit import pegboard
from tests.engine.pages import examples, page, run_session

MANUAL = page("training.md")


def test_it_names_every_feature():
    assert f"is {BatchedEnv(1).observe()['observation'].size} floats" in MANUAL
    assert [name for name in FEATURES if f"`{name}`" not in MANUAL] == []


@pytest.mark.slow
def test_the_python_examples():
    pytest.importorskip("pettingzoo", reason="the slow tests install it")
    run_session(MANUAL)


@pytest.mark.slow
def test_the_commands(tmp_path):
    _, *commands = "".join(examples(MANUAL, "console")).split("$ pegboard ")
    assert commands
    for command in commands:
        line, _, shown = command.partition("\n")
        done = pegboard(*shlex.split(line), folder=tmp_path)
        assert done.returncode == 0, done.stderr
        assert shown in done.stdout
