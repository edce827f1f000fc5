"""Real replicated stores for tests: a Redis Cluster, and one primary with a replica."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path

import redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from tests.processes import RedisProcess, free_port


class ClusterNode(RedisProcess):
    def __init__(self, folder, *options, **how):
        settings = {
            "cluster-enabled": "yes",
            "cluster-port": free_port(),
            "cluster-node-timeout": 2000,
            "cluster-require-full-coverage": "no",
            "cluster-replica-validity-factor": 0,
            "cluster-allow-replica-migration": "no",
            "repl-diskless-sync-delay": 0,
        }
        self.bus_port = settings["cluster-port"]
        flags = [word for name, value in settings.items() for word in (f"--{name}", str(value))]
        super().__init__(folder, *flags, *options, **how)
        self.announced_port = self.port

    def announce(self, port):
        """Before it starts: have clients and replicas reach it by way of a relay's port."""
        self.announced_port = port
        self.options += ["--cluster-announce-port", str(port)]

    def cluster(self, *words):
        """The reply as Redis gives it: redis-py reshapes only those that it knows by one name."""
        return self.command("CLUSTER", *words)

    @property
    def id(self):
        return self.cluster("MYID").decode()

    @property
    def is_running(self):
        return self.process.poll() is None

    @property
    def is_primary(self):
        return self.command("ROLE")[0] == b"master"


class _Replicated(ExitStack):
    def cut_off_replica(self, primary):
        """Its replica gets no more writes, but goes on running and can take its place."""
        self.wait_until_replicated(primary)
        replica = self.replica_of(primary)
        replica.command("CONFIG", "SET", "masterauth", "wrong")
        primary.command("CLIENT", "KILL", "TYPE", "replica")
        return replica

    def let_in(self, replica):
        replica.command("CONFIG", "SET", "masterauth", "")


class RedisPair(_Replicated):
    """One primary and its replica. `Relay(pair.primary_port)` follows the primary."""

    def __init__(self, folder, *options, **how):
        super().__init__()
        options = "--repl-diskless-sync-delay", "0", *options
        self.nodes = [RedisProcess(Path(folder) / f"node-{n}", *options, **how) for n in range(2)]
        self._options = self.nodes[0].options
        self._make_primary(self.nodes[0])

    def __enter__(self):
        with ExitStack() as started:
            for node in self.nodes:
                started.enter_context(node)
            self.wait_until_whole()
            self.push(started.pop_all())
        return self

    @property
    def primaries(self):
        return [self.primary]

    def primary_port(self):
        return self.primary.port

    def replica_of(self, primary):
        return next(node for node in self.nodes if node is not primary)

    def fail_over(self, primary, how=None):
        """As in a cluster, "FORCE" does without the primary, and loses what the replica lacked."""
        replica = self.replica_of(primary)
        if how:
            replica.command("REPLICAOF", "NO", "ONE")
        else:
            primary.command("FAILOVER")
            _wait_until(lambda: replica.command("ROLE")[0] == b"master")
        self._make_primary(replica)
        return replica

    def wait_until_whole(self):
        self.wait_until_replicated(self.primary)

    def wait_until_replicated(self, primary):
        """The replica has acknowledged a write."""

        def has_acknowledged():
            primary.command("PUBLISH", "hello", "")
            return any(int(offset) for *_, offset in primary.command("ROLE")[2])

        _wait_until(has_acknowledged)

    def _make_primary(self, node):
        """Each node comes back in its present role if it is restarted."""
        self.primary, node.options = node, self._options
        self.replica_of(node).options = [*self._options, "--replicaof", "127.0.0.1", str(node.port)]


class RedisCluster(_Replicated):
    """`url` names every node. Kill a node with its `kill`, and bring it back with its `start`."""

    def __init__(self, folder, *options, primaries=3, replicas=1, **how):
        """`options` and `how` are those of `RedisProcess`, for every node."""
        super().__init__()
        self._primaries = primaries
        self.nodes = [
            ClusterNode(Path(folder) / f"node-{n}", *options, **how)
            for n in range(primaries * (1 + replicas))
        ]

    def __enter__(self):
        with ExitStack() as started:
            for node in self.nodes:
                started.enter_context(node)
            self._form()
            self.push(started.pop_all())
        return self

    @property
    def url(self):
        return "redis://" + ",".join(f"127.0.0.1:{node.announced_port}" for node in self.nodes)

    @property
    def running(self):
        return [node for node in self.nodes if node.is_running]

    @property
    def primaries(self):
        return [node for node in self.running if node.is_primary]

    def primary_of(self, slot):
        slots = self.running[0].cluster("SLOTS")
        port = next(primary[1] for first, last, primary, *_ in slots if first <= slot <= last)
        return next(node for node in self.nodes if node.announced_port == port)

    def replica_of(self, primary):
        following = [b"slave", b"127.0.0.1", primary.announced_port]
        return next(node for node in self.running if node.command("ROLE")[:3] == following)

    def fail_over(self, primary, how=None):
        """Its replica takes its place, and is returned.

        With no `how` the two agree on it and nothing is lost. "FORCE" does without the primary, so
        it may be dead, and "TAKEOVER" without the others too. Both lose what the replica lacked.
        """
        replica = self.replica_of(primary)
        asked_at = float("-inf")

        def has_taken_over():
            nonlocal asked_at
            if time.monotonic() > asked_at + 6 and not replica.is_primary:  # Redis gives up after 5
                asked_at = time.monotonic()
                replica.cluster("FAILOVER", *filter(None, [how]))
            return replica.is_primary

        _wait_until(has_taken_over)
        return replica

    def wait_until_whole(self):
        """Every running node has the same map, of running primaries, and the replicas follow."""

        def is_whole():
            nodes = self.running
            maps = [sorted((s[0], s[1], s[2][1]) for s in node.cluster("SLOTS")) for node in nodes]
            roles = [node.command("ROLE") for node in nodes]
            return (
                all(b"cluster_state:ok" in node.cluster("INFO") for node in nodes)
                and all(each == maps[0] for each in maps)
                and {port for _, _, port in maps[0]} == {n.announced_port for n in self.primaries}
                and all(role[0] == b"master" or role[3] == b"connected" for role in roles)
            )

        _wait_until(is_whole)

    def wait_until_replicated(self, primary):
        """The primary's own map has its replica as working, which takes a write and some gossip."""

        def is_listed():
            ranges = [s for s in primary.cluster("SLOTS") if s[2][1] == primary.announced_port]
            return ranges and all(each[3:] for each in ranges)

        _wait_until(is_listed)

    def _form(self):
        primaries, replicas = self.nodes[: self._primaries], self.nodes[self._primaries :]
        edges = [REDIS_CLUSTER_HASH_SLOTS * n // len(primaries) for n in range(len(primaries) + 1)]
        for n, primary in enumerate(primaries):
            primary.cluster("ADDSLOTSRANGE", edges[n], edges[n + 1] - 1)
        for n, node in enumerate(self.nodes):
            node.cluster("SET-CONFIG-EPOCH", n + 1)
        for n, node in enumerate(self.nodes):
            for other in self.nodes[:n]:
                node.cluster("MEET", "127.0.0.1", other.port, other.bus_port)
        for n, replica in enumerate(replicas):
            primary = primaries[n % len(primaries)].id
            _wait_until(lambda: replica.cluster("REPLICATE", primary))  # noqa: B023 (called at once)
        # A primary votes only for a node that it knows to be a replica.
        _wait_until(
            lambda: all(n.cluster("NODES").count(b"slave") == len(replicas) for n in self.nodes)
        )
        self.wait_until_whole()


def _wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(redis.RedisError):
            if condition():
                return
        time.sleep(0.05)
    raise TimeoutError("The nodes did not settle.")
