"""Finding the address that a caller's limits go by."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple


class Peer(NamedTuple):
    connected_from: str
    forwarded_for: str = ""
    """Every X-Forwarded-For header, joined by commas."""

    def address(self, proxies: Sequence[IPv4Network | IPv6Network]) -> str | None:
        """None for a program on this machine.

        Each proxy adds the address that it was called from, so the last one that is not a proxy of
        ours is the caller. The caller may have made up any that come before it.
        """
        hops = [*filter(str.strip, self.forwarded_for.split(",")), self.connected_from]
        for hop in reversed(hops):
            found = _parse(hop)
            if found is None:
                return "unknown"
            # Even a proxy on this machine must be named: it may pass on a header that is forged.
            if not any(found in network for network in proxies):
                break
        assert found
        if found.is_loopback and len(hops) == 1:
            return None
        # Anyone with one IPv6 address has a whole network of them.
        return str(ip_network((found, 64), strict=False) if found.version == 6 else found)


def _parse(hop: str) -> IPv4Address | IPv6Address | None:
    """With or without a port."""
    hop = hop.strip()
    for text in (hop.strip("[]"), hop.rpartition(":")[0].strip("[]")):
        try:
            found = ip_address(text.partition("%")[0])
        except ValueError:
            continue
        return getattr(found, "ipv4_mapped", None) or found
    return None
