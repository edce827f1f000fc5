import copy
import pickle

import pytest

from pegboard.engine import events as ev
from pegboard.engine import update_for
from tests.engine.kit import FIRST, Room


def test_events_of_different_kinds_differ_though_their_fields_agree():
    assert ev.SaidGo(FIRST) != ev.TimedOut(FIRST)
    assert ev.CountEnded()


def test_an_update_and_its_parts_cannot_be_changed_and_survive_copying():
    room = Room().start()
    update = update_for(room.match, FIRST, room.events)
    parts = {"view": update, "hand": update.view, "stage": update.match, "ask": update.prompt}
    for field, value in (parts | {"hands": update.events[-1]}).items():
        with pytest.raises(AttributeError):
            setattr(value, field, None)
    assert len({update, copy.deepcopy(update), pickle.loads(pickle.dumps(update))}) == 1
