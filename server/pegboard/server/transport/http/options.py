"""What the operator chooses about the HTTP port. Importing this loads no HTTP library."""

import re
from dataclasses import dataclass

_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://(\[[0-9a-f:.]+\]|[a-z0-9_.-]+)(:\d{1,5})?")


@dataclass(frozen=True, slots=True)
class HttpOptions:
    port: int | None = None
    """Without one, the port after gRPC's, or any free one if that is taken."""
    origins: tuple[str, ...] = ()
    """Other sites whose pages may call this server."""
    public_url: str = ""


def read_origin(text: str) -> str:
    """The origin as a browser would send it. Raises `ValueError`."""
    origin = text.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise ValueError(
            f"{text!r} is not an origin. Give a scheme and a host with no path, "
            "such as https://club.example or http://localhost:5173, or * for any."
        )
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
