"""The codes that people type are told apart by their lengths."""

import re
from enum import Enum


class Code(Enum):
    MATCH = 6
    ENTRY = 8
    SIGN_IN = 10


def kind_of_code(typed: str) -> Code | None:
    bare = re.sub(r"[\s-]", "", typed)
    is_code = bare.isascii() and bare.isalnum()
    return next((kind for kind in Code if is_code and len(bare) == kind.value), None)
