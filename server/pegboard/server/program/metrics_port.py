"""The port that Prometheus scrapes. Only a server with `--metrics-port` imports this."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from pegboard.server.common.addresses import join_address
from pegboard.server.common.metrics.tallies import ALL, Count, Durations, Level
from pegboard.server.transport.ports import CannotListen, listen, one_address

Readings = Callable[[], Mapping[int, list[Metric]]]
"""What each worker has counted, by its number."""

_PROCESS = ProcessCollector(registry=None)


def read_this_process() -> list[Metric]:
    """Safe in any thread."""
    return [*map(_family, ALL), *_PROCESS.collect()]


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


def _family(tally: Count | Durations) -> Metric:
    name = f"pegboard_{tally.name}"
    if isinstance(tally, Durations):
        bounds = [*map(str, tally.BOUNDS), "+Inf"]
        buckets = list(zip(bounds, accumulate(tally.counts.copy()), strict=True))
        return HistogramMetricFamily(name, tally.meaning, buckets, tally.total)
    kind = GaugeMetricFamily if isinstance(tally, Level) else CounterMetricFamily
    family = kind(name, tally.meaning, labels=tally.labels)
    for labels, value in tally.values.copy().items():
        family.add_metric(labels, value)
    return family
