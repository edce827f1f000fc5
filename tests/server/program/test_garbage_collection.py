import gc
import sys
import weakref

import pytest

from pegboard.server.program.garbage_collection import Collector


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def blocks(monkeypatch):
    """How much memory the process seems to hold. Python's own collections are off."""
    held = [1000]
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: held[0])
    gc.disable()
    yield held
    gc.enable()


def test_young_garbage_goes_at_once_and_old_when_memory_has_grown_by_half(blocks):
    collector, lasting = Collector(), Cycle()
    young, old = weakref.ref(Cycle()), weakref.ref(lasting)
    collector.collect()
    assert young() is None

    del lasting
    blocks[0] = 1500
    collector.collect()
    assert old() is not None

    blocks[0] = 1501
    collector.collect()
    assert old() is None
