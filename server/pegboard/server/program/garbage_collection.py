"""When Python looks for reference cycles. Every game waits while it does.

A look at everything takes half a second at 2,000 games. So each object is looked at once, while it
is young, and is then frozen: left out of later looks. A frozen object is still freed when nothing
refers to it, unless it is in a cycle. Matches and streams leave no cycles, so everything is looked
at only when there is more in memory than the matches in play account for.
"""

import asyncio
import gc
import sys
from collections.abc import Sized

_EVERY_SECONDS = 0.5
_GROWTH = 1.5
_BLOCKS_FOR_A_MATCH = 4000
"""About twice what a game takes, with a connection for each seat."""


class Collector:
    def __init__(self, matches: Sized) -> None:
        self._matches = matches
        self._note_size()

    def collect(self) -> None:
        new_matches = max(len(self._matches) - self._match_count, 0)
        if sys.getallocatedblocks() > _GROWTH * self._blocks + _BLOCKS_FOR_A_MATCH * new_matches:
            gc.unfreeze()
            gc.collect()
            self._note_size()
        else:
            gc.collect()
        gc.freeze()

    def _note_size(self) -> None:
        self._blocks, self._match_count = sys.getallocatedblocks(), len(self._matches)


async def keep_collecting(matches: Sized) -> None:
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)  # moves make many small values and few cycles
    collector = Collector(matches)
    while True:
        await asyncio.sleep(_EVERY_SECONDS)
        collector.collect()
