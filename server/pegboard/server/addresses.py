"""Where players can reach this server."""

from ipaddress import ip_address

import ifaddr


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host and not host.startswith("[") else f"{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def hosts_to_join(host: str) -> list[str]:
    """The host itself or, for one that means every interface, this machine's own addresses."""
    if host.strip("[]") not in ("0.0.0.0", "::"):
        return [host]
    own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    addresses = [ip_address(ip) for ip in own if isinstance(ip, str)]  # IPv4: the others are tuples
    return [str(a) for a in addresses if not a.is_loopback and not a.is_link_local] or ["localhost"]
