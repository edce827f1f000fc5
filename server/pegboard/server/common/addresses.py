"""Where players can reach this server."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address, ip_network

import ifaddr

_URL = re.compile(r"https?://(\[[0-9a-f:.]+\]|[a-z0-9_.-]+)(:\d{1,5})?", re.IGNORECASE)
# The adapters of containers, virtual machines and VPNs. A guest's phone is on none of them.
_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|vir|vm|vbox|hyper-v|wsl|tun|tap|wg|tailscale|zt", re.I
)
_HOME_NETWORKS = ip_network("192.168.0.0/16")


@dataclass(slots=True)
class PageUrls:
    """Filled in once the HTTP port is open. player_service.proto says what each is for."""

    public: str = ""
    local: str = ""


def read_public_url(text: str) -> str:
    """Raises `ValueError`."""
    found = _URL.fullmatch(url := text.strip().removesuffix("/"))
    if not found:
        raise ValueError(
            f"{text!r} is not the page's address. Give one with no path, as in https://club.example."
        )
    if is_loopback(found[1].lower()) or found[1] in ("0.0.0.0", "[::]"):
        raise ValueError(f"Others cannot reach {url}. Give the address that they would type.")
    return url


def local_url(host: str, port: int, scheme: str = "http") -> str:
    best = hosts_to_join(host)[0]
    return "" if is_loopback(best) else f"{scheme}://{join_address(best, port)}"


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host and not host.startswith("[") else f"{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def hosts_to_join(host: str) -> list[str]:
    """The host itself or, if it means every interface, this machine's, the likeliest first."""
    if host.strip("[]") not in ("0.0.0.0", "::"):
        return [host]
    own = {
        IPv4Address(ip.ip): bool(_VIRTUAL.search(adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)  # IPv4: the others are tuples
    }
    usable = [address for address in own if not address.is_loopback and not address.is_link_local]
    usable.sort(key=lambda address: (own[address], address not in _HOME_NETWORKS))
    return [str(address) for address in usable] or ["localhost"]
