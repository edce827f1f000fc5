"""Reading a server's CPU and memory."""

import asyncio
from collections.abc import Awaitable, Callable
from http.client import HTTPException
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import psutil
from prometheus_client.parser import text_string_to_metric_families

from pegboard.cli.errors import Mistake

_SCRAPE_SECONDS = 10
_MOST_BYTES = 8 * 1024 * 1024


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: float
    workers: int = 1


Gauge = Callable[[], Awaitable[Usage]]
"""Raises `Mistake` if it cannot be read."""


def process_gauge(pid: int) -> Gauge:
    async def read() -> Usage:
        try:
            process = psutil.Process(pid)
            # On Windows, a virtual environment's Python only starts the real one.
            family = [process, *process.children(recursive=True)]
            seconds = sum(sum(each.cpu_times()[:2]) for each in family)
            return Usage(seconds, sum(each.memory_info().rss for each in family))
        except psutil.Error:
            raise Mistake("The server has stopped.") from None

    return read


def metrics_gauge(url: str) -> Gauge:
    if not url.lower().startswith(("http://", "https://")):
        raise Mistake(f"--metrics takes a URL such as http://localhost:9464/metrics, not {url!r}.")
    return lambda: asyncio.to_thread(_scrape, url)


def _scrape(url: str) -> Usage:
    try:
        # Metrics have no password, so they are on a private network, which a proxy is not.
        with build_opener(ProxyHandler({})).open(url, timeout=_SCRAPE_SECONDS) as response:
            text = response.read(_MOST_BYTES).decode(errors="replace")
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise Mistake(
            f"No metrics at {url}: {cause}. Start the server with --metrics-port."
        ) from None
    try:
        samples = [each for kind in text_string_to_metric_families(text) for each in kind.samples]
    except ValueError:
        samples = []
    ready, cpu, memory = (
        [sample.value for sample in samples if sample.name == name]
        for name in ("pegboard_ready", "process_cpu_seconds_total", "process_resident_memory_bytes")
    )
    if not ready:
        raise Mistake(f"{url} is not Pegboard's metrics. The server prints their URL as it starts.")
    if not cpu:
        raise Mistake("A server reports its CPU and memory only on Linux. Leave --metrics out.")
    return Usage(sum(cpu), sum(memory), len(cpu))
