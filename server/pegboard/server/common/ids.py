"""Ids, and the short codes that people type."""

import re
import secrets
from base64 import b32encode
from hashlib import sha256

from pegboard.server.common.errors import bad_request, check_length

_ID_LENGTH = 12
_ID = re.compile(f"[a-z2-7]{{{_ID_LENGTH}}}")
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # no 0, 1, I, L or O to misread
LONGEST_REQUEST_ID = 128
_SHORTEST_SECRET_REQUEST_ID = 16


def derive_id(*parts: str) -> str:
    """The same parts give the same id, so that work done twice makes one thing."""
    digest = sha256("".join([f"{len(part)}:{part}" for part in parts]).encode()).digest()
    return b32encode(digest)[:_ID_LENGTH].decode().lower()


def id_for_request(request_id: str, *scope: str) -> str:
    """The id of what a call creates: new each time, unless the caller named the request."""
    check_length("request_id", request_id, LONGEST_REQUEST_ID)
    return derive_id(request_id or secrets.token_hex(), *scope)


def check_secret_request_id(request_id: str) -> None:
    """For the calls that give a token to whoever repeats them."""
    check_length("request_id", request_id, LONGEST_REQUEST_ID)
    if 0 < len(request_id) < _SHORTEST_SECRET_REQUEST_ID:
        raise bad_request(
            "request_id",
            "This call's request_id is as good as a token, so it needs at least "
            f"{_SHORTEST_SECRET_REQUEST_ID} random characters.",
        )


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def new_code(length: int) -> str:
    return "".join([secrets.choice(_CODE_LETTERS) for _ in range(length)])


def derive_code(length: int, secret: str) -> str:
    """The same secret gives the same code, so a repeated call can show one that is not stored."""
    number, base = int.from_bytes(sha256(secret.encode()).digest()), len(_CODE_LETTERS)
    return "".join([_CODE_LETTERS[number // base**place % base] for place in range(length)])


def read_code(typed: str) -> str:
    """A code in any case, and with any spaces or dashes, as it was issued."""
    return re.sub(r"[\s-]", "", typed).upper()


def could_be_code(code: str, length: int) -> bool:
    return len(code) == length and code.isascii() and code.isalnum()


def as_printed(code: str) -> str:
    return f"{code[: len(code) // 2]}-{code[len(code) // 2 :]}"
