"""The flags for running a server as a service: workers, draining, TLS and metrics."""

import math
from pathlib import Path
from typing import Annotated

import typer

_PANEL = "Running as a service"


def _finite(seconds: float) -> float:
    if math.isnan(seconds):
        raise typer.BadParameter("Give a number of seconds.")
    return seconds


Workers = Annotated[
    int,
    typer.Option(
        envvar="PEGBOARD_WORKERS",
        min=1,
        max=256,
        help="How many processes to run. Each uses one core. More than one needs Redis and Linux.",
        rich_help_panel=_PANEL,
    ),
]
DrainSeconds = Annotated[
    float,
    typer.Option(
        envvar="PEGBOARD_DRAIN_SECONDS",
        min=0,
        max=3600,
        callback=_finite,
        help="How long to keep serving after SIGTERM while /readyz fails, so that a load balancer "
        "has time to notice.",
        rich_help_panel=_PANEL,
    ),
]
TlsCert = Annotated[
    Path | None,
    typer.Option(
        envvar="PEGBOARD_TLS_CERT",
        readable=False,
        help="A PEM file with the certificate and then its chain. Both ports then use TLS.",
        rich_help_panel=_PANEL,
    ),
]
TlsKey = Annotated[
    Path | None,
    typer.Option(
        envvar="PEGBOARD_TLS_KEY",
        readable=False,
        help="A PEM file with the certificate's private key.",
        rich_help_panel=_PANEL,
    ),
]
MetricsPort = Annotated[
    int | None,
    typer.Option(
        envvar="PEGBOARD_METRICS_PORT",
        min=0,
        max=65535,
        help="The port for Prometheus metrics. 0 picks a free port.",
        show_default="no metrics",
        rich_help_panel=_PANEL,
    ),
]
MetricsHost = Annotated[
    str,
    typer.Option(
        envvar="PEGBOARD_METRICS_HOST",
        help="The address to serve metrics on. Anyone who can reach it can read them.",
        rich_help_panel=_PANEL,
    ),
]
