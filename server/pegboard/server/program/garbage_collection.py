"""When Python looks for cycles. Every game waits while it does, a microsecond for each object.

Left alone it goes by a count of objects made less objects freed. On a full server that count stands
still, so minutes' worth of young objects pile up and are then looked through in one pause.
"""

import asyncio
import gc
import sys

_EVERY_SECONDS = 0.5
_GROWTH = 1.5
"""Everything is looked through only when there is this much more than the last such look left."""


class Collector:
    def __init__(self) -> None:
        self._blocks_left = sys.getallocatedblocks()

    def collect(self) -> None:
        gc.collect(1)
        if sys.getallocatedblocks() > _GROWTH * self._blocks_left:
            gc.collect()
            self._blocks_left = sys.getallocatedblocks()


async def keep_collecting() -> None:
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)  # moves make many small values and few cycles
    collector = Collector()
    while True:
        await asyncio.sleep(_EVERY_SECONDS)
        collector.collect()
