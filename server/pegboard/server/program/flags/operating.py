"""The flags for running a server as a service: workers, draining, TLS and metrics."""

import math
from pathlib import Path
from typing import Annotated

import typer

_PANEL = "As a service"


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
        help="How many processes share the ports: one for each core. More than one needs Redis.",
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
        help="How long to serve on after SIGTERM, not ready, so that a load balancer notices.",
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
        help="For Prometheus. 0 takes a free one.",
        show_default="no metrics",
        rich_help_panel=_PANEL,
    ),
]
MetricsHost = Annotated[
    str,
    typer.Option(
        envvar="PEGBOARD_METRICS_HOST",
        help="The address that metrics are on. They have no password.",
        rich_help_panel=_PANEL,
    ),
]
