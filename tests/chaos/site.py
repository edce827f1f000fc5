"""What is under test: a store, servers on it, their load balancers, and relays between."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path

from tests.cluster import RedisCluster, RedisPair
from tests.processes import RedisProcess, WebServerProcess
from tests.relay import Relay

SERVERS = 3
STORES = {
    "redis": "One Redis",
    "replica": "One primary with a replica",
    "cluster": "A cluster of three primaries with replicas",
}

_CLUSTER = (
    *("--cluster-node-timeout", "4000"),
    # On a busy machine, a failover that nobody asked for would upset the faults that are planned.
    *("--cluster-replica-no-failover", "yes"),
)
_SERVER = (
    *("--drain-seconds", "1"),
    *("--log-level", "warning"),
    # Every player is behind the one relay.
    *("--limit", "address-calls-a-minute=1000000"),
    *("--limit", "address-actions-a-minute=1000000"),
)


class Site(AsyncExitStack):
    def __init__(self, folder, chance, store):
        super().__init__()
        self._folder, self._chance = Path(folder), chance
        self.cluster = RedisCluster(folder, *_CLUSTER, durable=True) if store == "cluster" else None
        self.replicated = RedisPair(folder, durable=True) if store == "replica" else self.cluster
        self.nodes = (
            self.replicated.nodes if self.replicated else [RedisProcess(folder, durable=True)]
        )
        self.relays = {}
        """The way from the servers to each node."""
        self.serving, self._logs = [], []
        self.transports = {}

    async def __aenter__(self):
        try:
            await self._open_store()
            await self._open_servers()
        except BaseException:
            await self.aclose()
            raise
        return self

    def address(self, transport):
        return f"{'http://' if transport == 'HTTP' else ''}{self.transports[transport].address}"

    async def primaries(self):
        if not self.replicated:
            return self.nodes
        return await in_thread(lambda: self.replicated.primaries)

    async def start_server(self):
        server = WebServerProcess(self._folder, self.store_url, *_SERVER)
        self._logs.append(server.log)
        self.callback(lambda: server.process and server.process.poll() is None and server.kill())
        await in_thread(server.start)
        self.serving.append(server)

    def faults_logged(self):
        logs = [log.read_text() for log in self._logs if log.exists()]
        return [log[log.index("Traceback") :][:3000] for log in logs if "Traceback" in log]

    async def _open_store(self):
        if self.cluster:
            for node in self.nodes:
                relay = await self.enter_async_context(Relay(node.port, spares=b"REPLCONF"))
                self.relays[node] = relay
                node.announce(relay.port)
        else:  # one address, which follows the primary as a managed Redis's does
            port = self.replicated.primary_port if self.replicated else self.nodes[0].port
            relay = await self.enter_async_context(Relay(port))
            self.relays = dict.fromkeys(self.nodes, relay)
        await in_thread(self.enter_context, self.replicated or self.nodes[0])
        self.store_url = self.cluster.url if self.cluster else f"redis://{relay.address}"

    async def _open_servers(self):
        async with asyncio.TaskGroup() as starting:
            for _ in range(SERVERS):
                starting.create_task(self.start_server())
        ports = {
            "gRPC": lambda: self._chance.choice(self.serving).port,
            "HTTP": lambda: int(self._chance.choice(self.serving).url.rpartition(":")[2]),
        }
        for transport, port in ports.items():
            self.transports[transport] = await self.enter_async_context(Relay(port))


async def in_thread(work, *arguments):
    """The relays go on meanwhile. It is finished even if cancelled, or a process could leak."""
    task = asyncio.create_task(asyncio.to_thread(work, *arguments))
    try:
        return await asyncio.shield(task)
    finally:
        await asyncio.wait([task])
