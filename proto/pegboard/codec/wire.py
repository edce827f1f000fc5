"""Encoding a message by joining its fields' bytes.

An encoded message is just its fields in a row, in any order. So a card or a number is encoded once,
and a message is a join of such bytes. In Python that takes less than half as long as setting the
fields, and a server makes two updates for every move.

Give a field that is not repeated only once: some libraries replace where they should merge.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pegboard.engine import Card

_LENGTH_DELIMITED = 2
_MOST_REMEMBERED = 2000


class Field(dict[Any, bytes]):
    """One field of a kind of message. `field[value]` is its encoding, and empty for None.

    The value of a repeated field is one item, or a tuple of them all.
    """

    __slots__ = ("_descriptor", "_heads", "_message")

    def __init__(self, message: type[Message], name: str) -> None:
        self._message = message
        self._descriptor = message.DESCRIPTOR.fields_by_name[name]
        self._heads: dict[int, bytes] = {}

    def __missing__(self, value: Any) -> bytes:
        encoded = self.once(value)
        if len(self) < _MOST_REMEMBERED:
            self[value] = encoded
        return encoded

    def once(self, value: Any) -> bytes:
        """For a value that is not worth remembering."""
        is_item = self._descriptor.is_repeated and not isinstance(value, tuple)
        field = {self._descriptor.name: [value] if is_item else value}
        return self._message(**field).SerializeToString()

    def cards(self, cards: Iterable[Card]) -> bytes:
        encoded = b""
        for card in cards:
            encoded += self[card.name]
        return encoded

    def holding(self, inner: bytes) -> bytes:
        """For an encoded message, a text or bytes."""
        try:
            return self._heads[len(inner)] + inner
        except KeyError:
            head = _varint(self._descriptor.number << 3 | _LENGTH_DELIMITED) + _varint(len(inner))
            if len(self._heads) < _MOST_REMEMBERED:
                self._heads[len(inner)] = head
            return head + inner

    def inner(self) -> "Fields":
        """The fields of the message that this one holds."""
        kind: Any = self._descriptor.message_type
        return Fields(GetMessageClass(kind))


class Fields:
    """Has a `Field` for each field of a kind of message, by its name."""

    def __init__(self, message: type[Message]) -> None:
        for name in message.DESCRIPTOR.fields_by_name:
            setattr(self, name, Field(message, name))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Field: ...


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
