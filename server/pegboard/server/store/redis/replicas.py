"""How many of a primary's replicas a batch must wait for."""

import json
import re
from collections import Counter

SILENT_SECONDS = 15
"""How long a replica is still waited for after the primary last heard from it."""


def read_info(reply: object) -> dict[str, str]:
    """The fields of a reply to INFO. There are none if it was refused."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else ""
    return dict(re.findall(r"^(\w+):(\S*)", text, re.MULTILINE))


class Replicas:
    """A replica that has just lost its link can still be promoted, so it is remembered."""

    def __init__(self, silent_seconds: float) -> None:
        self._silent_seconds = silent_seconds
        self._last_heard: dict[str, float] = {}
        self._replication_id = ""

    def count(self, info: dict[str, str], now: float, saved: object = None) -> int:
        """`saved` is what any server's `save` gave, if that is known."""
        memories = [(self._replication_id, self._last_heard)]
        memories += [json.loads(saved)] if isinstance(saved, bytes) else []
        self._last_heard = {}
        for replication_id, last_heard in memories:
            if replication_id != info.get("master_replid2"):  # or a replica has been promoted since
                for address, heard_at in last_heard.items():
                    self._last_heard[address] = max(heard_at, self._last_heard.get(address, 0))
        self._replication_id = info.get("master_replid", "")
        seen: Counter[str] = Counter()  # behind NAT, several replicas can have one address
        for name, value in info.items():
            if re.fullmatch(r"slave\d+", name):
                replica = dict(re.findall(r"(\w+)=([^,]*)", value))
                # A replica at offset 0 is still loading its first copy, which can take minutes.
                if replica.get("state", "online") == "online" and replica.get("offset") != "0":
                    address = f"{replica.get('ip')}:{replica.get('port')}"
                    seen[address] += 1
                    heard_at = now - float(replica.get("lag", 0))
                    self._last_heard[f"{address}/{seen[address]}"] = heard_at
        self._last_heard = {
            address: heard_at
            for address, heard_at in self._last_heard.items()
            if abs(now - heard_at) < self._silent_seconds
        }
        return len(self._last_heard)

    def save(self) -> str:
        return json.dumps([self._replication_id, self._last_heard])
