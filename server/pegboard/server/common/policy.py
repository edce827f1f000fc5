"""What the operator lets strangers do. docs/server.md describes each limit."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum, auto
from ipaddress import IPv4Network, IPv6Network

DAILY_BACKUPS = 7
ABANDON_AFTER_DAYS = 30


class SignUp(StrEnum):
    OPEN = auto()
    CODE = auto()
    CLOSED = auto()


@dataclass(frozen=True, slots=True)
class Limits:
    """Each is for one address or one player, in one server process. The last three are for all."""

    address_calls_a_minute: int = 30_000
    player_calls_a_minute: int = 6000
    address_actions_a_minute: int = 120_000
    player_actions_a_minute: int = 60_000
    address_sign_ups_an_hour: int = 1000
    address_joins_an_hour: int = 2000
    address_analyses_an_hour: int = 1000
    address_uploads_an_hour: int = 300
    address_streams: int = 2000
    player_streams: int = 30
    player_invitations: int = 500
    player_matches: int = 2000
    player_renames: int = 20


@dataclass(frozen=True, slots=True)
class Policy:
    sign_up: SignUp = SignUp.OPEN
    sign_up_code: str = field(default="", repr=False)
    limits: Limits = Limits()  # frozen, so safe to share
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    """The networks whose X-Forwarded-For is believed."""
    keep_matches_days: int | None = None
    keep_ladders_days: int | None = None
    keep_guests_days: int | None = None
    """None keeps them for good."""
    abandon_after_days: int = ABANDON_AFTER_DAYS
    keep_backups: int = DAILY_BACKUPS
    public_results: bool = False

    @property
    def is_private(self) -> bool:
        """Whether it takes a token to see players, matches, ratings and tournaments."""
        return self.sign_up is not SignUp.OPEN and not self.public_results


def read_limits(settings: Iterable[str]) -> Limits:
    """From texts such as "player-streams=50". Raises `ValueError`."""
    names = [each.name.replace("_", "-") for each in fields(Limits)]
    limits = Limits()
    for setting in settings:
        name, _, value = (part.strip() for part in setting.lower().replace("_", "-").partition("="))
        if name not in names:
            near = difflib.get_close_matches(name, names, 1) or names
            raise ValueError(f"There is no limit {name!r}. Try {', '.join(near)}.")
        if not (value.isascii() and value.isdigit() and 0 < len(value.lstrip("0")) < 12):
            raise ValueError(f"Give {name} a whole number above 0, as in {name}=100.")
        limits = replace(limits, **{name.replace("-", "_"): int(value)})
    return limits
