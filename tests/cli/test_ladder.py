"""A ladder's commands, as a teacher and a pupil type them."""

from datetime import datetime

import pytest

from tests.arena.kit import EXAMPLES

pytestmark = pytest.mark.slow


def test_the_server_is_named_once_and_a_forgotten_pupil_gets_back_in(new_user, server_address):
    teacher, ana, again = new_user(), new_user(), new_user()
    assert "A ladder needs a server" in teacher.refused("ladder", "create", "Term")
    where = "--server", server_address
    made = teacher.json(
        "ladder", "create", "Term", "--deadline", "2099-06-04", "--name", "Ms Kos", *where
    )
    deadline = datetime.fromisoformat(made["settings"]["deadline"]).astimezone()
    assert f"{deadline:%d %H:%M}" == "04 23:59"

    ana.run("ladder", "join", made["entry_code"], "--name", "Ana Babić", *where)
    ana.run("ladder", "submit", str(EXAMPLES / "lowball.py"), "--wait", "0")
    again.run("ladder", "join", made["entry_code"], "--name", "Ana B", *where)
    names = "--from", "Ana Babić", "--to", "Ana B"
    assert "Only the ladder's directors" in again.refused("ladder", "hand-over", *names)

    teacher.run("ladder", "join", made["entry_code"], "--name", "Pretend pupil")
    teacher.run("ladder", "hand-over", *names)
    assert again.json("ladder", "versions")["version"]["number"] == 1
    assert "You are in no ladder" in ana.refused("ladder", "standings")
    assert "directors" in teacher.refused("ladder", "freeze", "--name", "Pretend pupil")
    assert teacher.json("ladder", "delete", "-l", made["entry_code"]) == {"deleted": made["id"]}
