"""Where things are in Redis. This is part of the stored format.

A log, its due time and its wake-ups share a hash tag, so that one script can touch them all even in
a cluster. So do an index and its wake-ups.
"""

import re
import zlib
from dataclasses import dataclass
from itertools import count

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

_COUNT = 32

FORMAT_KEY = "pegboard:format"
FORMAT_SLOT = key_slot(FORMAT_KEY.encode())


@dataclass(frozen=True, eq=False)
class Shard:
    slot: int
    prefix: str

    def log(self, name: str) -> str:
        return f"{self.prefix}log:{name}"

    def index(self, name: str) -> str:
        return f"{self.prefix}index:{name}"

    @property
    def due(self) -> str:
        return f"{self.prefix}due"

    @property
    def probe(self) -> str:
        return f"{self.prefix}probe"

    @property
    def replicas(self) -> str:
        return f"{self.prefix}replicas"

    @property
    def id(self) -> str:
        return f"{self.prefix}id"


def _shard(number: int) -> Shard:
    """The tags are spread evenly over the slots, so that each primary gets its share of them."""
    width = REDIS_CLUSTER_HASH_SLOTS // _COUNT
    tag = next(tag for tag in count() if key_slot(b"%d" % tag) // width == number)
    return Shard(key_slot(b"%d" % tag), f"pegboard:{{{tag}}}:")


SHARDS = [_shard(number) for number in range(_COUNT)]


def shard_of(name: str) -> Shard:
    return SHARDS[zlib.crc32(name.encode()) % _COUNT]


def pattern(kind: str, prefix: str = "") -> str:
    """It may match more, such as an index with `}:log:` in its name: `name_in` tells."""
    literal = re.sub(r"[][*?\\]", r"\\\g<0>", prefix)
    return f"pegboard:{{*}}:{kind}:{literal}*"


def name_in(key: bytes, kind: str) -> str | None:
    _, _, found, name = key.decode().split(":", 3)
    return name if found == kind else None
