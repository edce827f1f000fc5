"""The TLS certificate of the gRPC and HTTP ports."""

import re
import ssl
from pathlib import Path
from typing import NamedTuple

from pegboard.server.transport.ports import CannotListen

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----")
_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----")
_LOCKED = re.compile(rb"BEGIN ENCRYPTED PRIVATE KEY|Proc-Type: 4,ENCRYPTED")
_LARGEST_FILE = 1024 * 1024


class Certificate(NamedTuple):
    """gRPC takes the chain and the key, and HTTP takes the context."""

    chain: bytes
    key: bytes
    context: ssl.SSLContext


class TlsFiles(NamedTuple):
    cert: Path
    key: Path

    def read(self) -> Certificate:
        """Raises `CannotListen`. gRPC would report any of these faults as a port that is taken."""
        chain = _read_pem(self.cert, "--tls-cert", _CERTIFICATE, "certificate")
        key = _read_pem(self.key, "--tls-key", _KEY, "private key")
        if _LOCKED.search(key):
            raise CannotListen(
                f"--tls-key: {self.key} has a passphrase. Make a copy without one: "
                f"openssl pkey -in {self.key} -out key.pem"
            )
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(self.cert, self.key, password="")
        except OSError as error:
            raise CannotListen(self._fault(getattr(error, "reason", None) or "")) from None
        return Certificate(chain, key, context)

    def _fault(self, reason: str) -> str:
        if "MISMATCH" in reason or reason == "NO_CERTIFICATE_ASSIGNED":
            return (
                f"{self.key} is not the key of the first certificate in {self.cert}. "
                "Give the two that were made together, with your own certificate before its chain."
            )
        if "TOO_SMALL" in reason or "TOO_WEAK" in reason:
            return f"{self.cert} is too weak to be safe. Make one with RSA 2048 or ECDSA P-256."
        return f"{self.cert} or {self.key} is damaged. Copy them again."


def tls_files(cert: Path | None, key: Path | None) -> TlsFiles | None:
    """Raises `CannotListen`."""
    if cert and key:
        return TlsFiles(cert, key)
    if cert or key:
        raise CannotListen("--tls-cert and --tls-key go together. They may name the same file.")
    return None


def _read_pem(path: Path, flag: str, mark: re.Pattern[bytes], what: str) -> bytes:
    try:
        with path.open("rb") as file:
            text = file.read(_LARGEST_FILE)
    except OSError as error:
        raise CannotListen(f"{flag}: cannot read {path}. {error.strerror}.") from None
    if not mark.search(text):
        raise CannotListen(
            f"{flag}: {path} has no {what} in it. Give a PEM file, "
            f"which has a line like -----BEGIN {what.upper()}-----."
        )
    return text
