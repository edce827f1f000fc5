"""The port that Prometheus scrapes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Metric, start_http_server
from prometheus_client.registry import Collector

from pegboard.server.common.addresses import join_address
from pegboard.server.common.metrics import REGISTRY
from pegboard.server.transport.ports import CannotListen, listen, one_address

Readings = Callable[[], Mapping[int, list[Metric]]]
"""What each worker has counted, by its number."""


def read_this_process() -> list[Metric]:
    """Safe in any thread."""
    return list(REGISTRY.collect())


@contextmanager
def exposed(host: str, port: int, readings: Readings) -> Iterator[str]:
    """Gives the URL. It answers from threads, so a busy event loop can still be seen to be busy."""
    registry = CollectorRegistry()
    registry.register(_ByWorker(readings))
    try:
        # The library asks for SO_REUSEADDR, which on Windows means to share a port that is in use.
        listen(host, port).close()
        server, _ = start_http_server(port, one_address(host), registry)
    except (OSError, UnicodeError):
        raise CannotListen(
            f"Cannot listen for metrics on {join_address(host, port)}. If another program has that "
            "port, choose a different one with --metrics-port. Otherwise check --metrics-host."
        ) from None
    with server:
        try:
            yield f"http://{join_address(host, server.server_port)}/metrics"
        finally:
            server.shutdown()


class _ByWorker(Collector):
    """Workers are not added up here: a sum would fall when one is replaced, and spoil `rate`."""

    def __init__(self, readings: Readings) -> None:
        self._readings = readings

    def collect(self) -> Iterable[Metric]:
        merged: dict[str, Metric] = {}
        for worker, families in self._readings().items():
            for each in families:
                family = merged.setdefault(
                    each.name, Metric(each.name, each.documentation, each.type)
                )
                for sample in each.samples:
                    labels = {**sample.labels, "worker": str(worker)}
                    family.add_sample(sample.name, labels, sample.value)
        return merged.values()
