"""What a server prints once it is listening."""

from typing import NamedTuple
from urllib.parse import urlsplit

from pegboard.server.common.addresses import hosts_to_join, is_loopback, join_address, local_url
from pegboard.server.program.settings import Settings
from pegboard.server.store.opening import without_password


class Ports(NamedTuple):
    """The ports that were bound, which are not always the ones that were asked for."""

    grpc: int
    http: int | None = None
    remark: str = ""


def welcome(settings: Settings, ports: Ports, metrics_url: str | None) -> str:
    host, hosts = settings.host, hosts_to_join(settings.host)
    grpc, http = ("grpcs://", "https") if settings.tls else ("", "http")
    # Programs read the addresses from the ends of the first two lines.
    lines = [f"Pegboard is listening on {grpc}{join_address(host, ports.grpc)}"]
    if ports.http is not None:
        url = local_url(host, ports.http, http) or f"{http}://{join_address(host, ports.http)}"
        lines += [f"{ports.remark}Browsers and curl use {url}"]
    lines += [f"Games are kept in {without_password(settings.store)}"]
    if metrics_url:
        lines += [f"Metrics are at {metrics_url}"]
    if settings.workers > 1:
        lines += [f"{settings.workers} workers share the work"]
    name = urlsplit(settings.http.public_url).hostname if settings.http else None
    if settings.tls and name:
        hosts = [name]  # a certificate is for a name, and seldom for an address
    lines += ["", *[f"  pegboard play --server {grpc}{join_address(h, ports.grpc)}" for h in hosts]]
    if settings.tls and not name:
        lines += ["", "Put the certificate's name in place of the address, or give --public-url."]
    if is_loopback(host):
        lines += ["", "Only this machine can join. To let others in, add --host 0.0.0.0"]
    return "\n".join(lines)
