"""Engine values to `pegboard.v1` messages, and back. It is not public."""

from pegboard.codec.actions import decode_action, encode_action
from pegboard.codec.game import (
    decode_cards,
    decode_combinations,
    decode_options,
    encode_cards,
    encode_combinations,
    encode_options,
)
from pegboard.codec.updates import decode_match, decode_update, encode_match, encode_update

__all__ = [
    "decode_action",
    "decode_cards",
    "decode_combinations",
    "decode_match",
    "decode_options",
    "decode_update",
    "encode_action",
    "encode_cards",
    "encode_combinations",
    "encode_match",
    "encode_options",
    "encode_update",
]
