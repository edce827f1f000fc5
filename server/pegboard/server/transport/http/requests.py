"""Reading a request over HTTP, in protobuf's binary form or as JSON."""

import json
from dataclasses import dataclass
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pegboard.server.common.errors import Refusal, bad_request, quote
from pegboard.server.common.rpc import Rpc
from pegboard.server.transport.call import check_size, read_request

_MOST_VALUES = 10_000
"""Each is parsed in Python, while every game waits. Resuming 2,000 matches takes 6,000."""


@dataclass(frozen=True, slots=True)
class Body:
    """A request that has not been parsed yet, so that a bad one can get our own error."""

    data: bytes
    is_json: bool

    def read(self, rpc: Rpc) -> Message:
        if not self.is_json:
            return read_request(rpc, self.data)
        check_size(rpc, self.data)
        try:
            fields = json.loads(self.data.strip() or b"{}")
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise bad_request("", "The message is not a JSON object. Check its quotes and commas.")
        if _values_in(fields) > _MOST_VALUES:
            sentence = f"The message has over {_MOST_VALUES:,} values. Send it in binary form."
            raise bad_request("", sentence)
        # JSON is typed by hand, so a name that we do not know is a mistake, and is refused.
        request = _parse(fields, rpc.method.input_type)
        if request is None:
            raise _fault_in(fields, rpc.method.input_type)
        return request


@dataclass(frozen=True, slots=True)
class _Codec:
    """It passes bytes through both ways. The library would do the work in one step."""

    is_json: bool

    def name(self) -> str:
        return "json" if self.is_json else "proto"

    def decode(self, data: bytes | bytearray, message_class: object) -> Body:
        return Body(bytes(data), self.is_json)

    def encode(self, message: bytes) -> bytes:
        return message


CODECS = (_Codec(is_json=False), _Codec(is_json=True))


def _values_in(fields: dict[str, Any]) -> int:
    """It stops counting once there are too many."""
    values: list[Any] = [fields]
    for value in values:  # which grows
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
        if len(values) > _MOST_VALUES:
            break
    return len(values)


def _parse(fields: dict[str, Any], kind: Descriptor) -> Message | None:
    try:
        return json_format.ParseDict(fields, GetMessageClass(kind)())
    except Exception:  # besides ParseError, it lets through whatever an odd value happens to raise
        return None


def _fault_in(fields: dict[str, Any], kind: Descriptor, path: str = "") -> Refusal:
    """Names the first field that does not parse alone."""
    for name, value in fields.items():
        if _parse({name: value}, kind) is not None:
            continue
        field = next((each for each in kind.fields if name in (each.name, each.json_name)), None)
        if field is None:
            known = ", ".join(each.json_name for each in kind.fields) or "none"
            sentence = f"{kind.name} has no field {quote(name)}. It has {known}."
            return bad_request(path + quote(name)[1:-1], sentence)
        path += field.name
        if field.message_type and isinstance(value, dict) and not field.is_repeated:
            return _fault_in(value, field.message_type, f"{path}.")
        sentence = f"{path} cannot be {quote(json.dumps(value))}."
        if field.is_repeated and not isinstance(value, list):
            sentence += " It takes a list."
        elif field.enum_type:
            sentence += f" It takes {', '.join(each.name for each in field.enum_type.values[1:])}."
        return bad_request(path, sentence)
    sentence = f"{kind.name} has fields that exclude each other. Give only one of them."
    return bad_request(path.removesuffix("."), sentence)
