"""All that the flags of `pegboard-server` decide. Each worker is sent a copy."""

from dataclasses import dataclass

from pegboard.server.common.policy import Policy
from pegboard.server.program.logging import LogFormat, LogLevel
from pegboard.server.transport.http.options import HttpOptions
from pegboard.server.transport.tls import TlsFiles


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    host: str
    port: int
    http: HttpOptions | None
    tls: TlsFiles | None
    store: str
    accept_data_loss: bool
    policy: Policy
    workers: int
    drain_seconds: float
    metrics_host: str
    metrics_port: int | None
    log_level: LogLevel
    log_format: LogFormat
    with_parent: bool
    """Whether to stop when standard input ends."""
