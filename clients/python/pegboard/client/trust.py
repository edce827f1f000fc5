"""Whose certificates a client believes."""

import os
import ssl
from pathlib import Path

from pegboard.client.errors import ClientError

CaFile = str | os.PathLike[str] | None


def private_authorities(ca_file: CaFile) -> bytes | None:
    """The certificates to trust in place of the system's, if any are named."""
    name = "ca_file" if ca_file else "SSL_CERT_FILE"
    if not (path := ca_file or os.environ.get("SSL_CERT_FILE")):
        return None
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
        return Path(path).read_bytes()
    except ssl.SSLError:
        raise ClientError(f"{name}: {path} has no certificate in it. Give a PEM file.") from None
    except OSError as error:
        raise ClientError(f"{name}: cannot read {path}. {error.strerror}.") from None


def system_authorities() -> bytes | None:
    """None where they are not in a file. gRPC then uses a list of its own."""
    path = ssl.get_default_verify_paths().cafile
    return Path(path).read_bytes() if path else None
