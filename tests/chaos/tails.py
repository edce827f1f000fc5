"""Reading from a primary and its replica themselves just what a failover is about to lose."""

import redis

from pegboard.server.store import Entry
from pegboard.server.store.contract import ID_SIZE
from pegboard.server.store.redis.shards import name_in, pattern, shard_of
from tests.chaos.ledger import Tail


def slots_of(primary):
    ranges = primary.cluster("SLOTS")
    return [range(s[0], s[1] + 1) for s in ranges if s[2][1] == primary.announced_port]


def is_within(log, slots):
    return any(shard_of(log).slot in run for run in slots)


def unreplicated_tails(primary, replica):
    """By match. Neither node may be taking writes."""
    tails = {}
    with _connect(primary) as ahead, _connect(replica) as behind:
        behind.readonly()
        for key in ahead.scan_iter(pattern("log", "match/"), 1000, "stream"):
            kept = behind.xlen(key)
            if lost := [fields[b"e"] for _, fields in ahead.xrange(key, f"{kept + 1}-0")]:
                match_id = name_in(key, "log").removeprefix("match/")
                tails[match_id] = Tail(kept, [Entry(v[:ID_SIZE], v[ID_SIZE:]) for v in lost])
    return tails


def _connect(node):
    return redis.Redis("127.0.0.1", node.port, protocol=2, single_connection_client=True)
