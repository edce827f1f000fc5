"""A command that works offline loads none of the slow packages that it does not use."""

import pytest

from tests.processes import REPOSITORY

RECORD = str(REPOSITORY / "docs" / "examples" / "whole-game.crib")
ENGINE, RECORDS, BOTS = "pegboard.engine", "pegboard.engine.record", "pegboard.bots"
SLOW_TO_IMPORT = {
    *(ENGINE, RECORDS, BOTS, "pegboard.client", "pegboard.server", "pegboard.v1"),
    *("asyncio", "google.protobuf", "grpc", "numpy"),
}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("words", "status", "used"),
    [
        (["--help"], 0, set()),
        (["score", "5H5C5SJD5D"], 0, {ENGINE}),
        (["verify", RECORD], 0, {ENGINE, RECORDS}),
        slow(["--version"], 0, set()),
        slow(["no-such-command"], 2, set()),
        slow(["score", "5H"], 1, {ENGINE}),
        slow(["peg", "--pone", "KC9D7H4S", "--dealer", "QDTCJH2S", "KC"], 0, {ENGINE}),
        slow(["replay", RECORD], 0, {ENGINE, RECORDS}),
        slow(["hint", "--help"], 0, {ENGINE}),
        slow(["hint", "5H5C6D7SJDKH", "--dealer"], 0, {ENGINE, RECORDS, BOTS, "numpy"}),
        slow(["review", RECORD], 0, {ENGINE, RECORDS, BOTS, "numpy"}),
    ],
)
def test_a_command_imports_only_what_it_uses(user, words, status, used):
    report = user.run(*words, status=status, PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert imported & SLOW_TO_IMPORT == used
