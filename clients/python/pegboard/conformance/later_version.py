"""Responses as a later server might send them, with things that no client of today knows.

They are of a real, larger schema, so that the new things have names in JSON as well.
"""

from functools import cache
from typing import Any

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pegboard.conformance.services import SERVICES

_PACKAGE = "pegboard.v1"
_FAR_OFF = 1000
"""The number of each new field and enum value. A new kind has the next."""
_WITH_NEW_KINDS = ("Event", "Notice")
_WITH_NEW_VALUES = {
    "Scored": "reason",
    "Combination": "kind",
    "Player": "kind",
    "Match": "access",
    "GameResult": "ending",
    "MatchResult": "ending",
}
"""Enums that say nothing which a client needs in order to play."""
_EVENTS_BETWEEN_NEW_ONES = 3


def from_a_later_version(response: Message) -> Message:
    kind = _later_schema().FindMessageTypeByName(response.DESCRIPTOR.full_name)
    later: Message = GetMessageClass(kind).FromString(response.SerializeToString())
    _add_unknown_parts(later)
    return later


def _add_unknown_parts(message: Any) -> None:
    if message.DESCRIPTOR.file.package != _PACKAGE:
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in value if field.is_repeated else [value]:
                if isinstance(part, Message):  # a map gives its keys
                    _add_unknown_parts(part)
    message.later_field = "from a later version"
    name = message.DESCRIPTOR.name
    if name in _WITH_NEW_VALUES:
        setattr(message, _WITH_NEW_VALUES[name], _FAR_OFF)
    elif name == "Update":
        _add_events(message)
    elif name == "ActResponse":
        message.event_number = _renumbered(message.event_number)
    elif name in ("PlayResponse", "WatchResponse"):
        # The heartbeat still comes first.
        place = int(message.notices[0].HasField("heartbeat"))
        message.notices.insert(place, type(message.notices[0])(later_kind={}))


def _add_events(update: Any) -> None:
    for place, event in reversed(list(enumerate(update.events))):
        follows_a_new_one = event.number % _EVENTS_BETWEEN_NEW_ONES == 0
        event.number = _renumbered(event.number)
        if follows_a_new_one:
            update.events.insert(place, type(event)(number=event.number - 1, later_kind={}))
    update.last_event = _renumbered(update.last_event)


def _renumbered(number: int) -> int:
    """Numbers stay without gaps, and the same on every stream."""
    return number + number // _EVENTS_BETWEEN_NEW_ONES


@cache
def _later_schema() -> DescriptorPool:
    pool, added = DescriptorPool(), set()

    def add(file: FileDescriptor) -> None:
        if file.name not in added:
            added.add(file.name)
            for imported in file.dependencies:
                add(imported)
            pool.Add(_later_file(file))

    for service in SERVICES:
        add(service.file)
    return pool


def _later_file(descriptor: FileDescriptor) -> FileDescriptorProto:
    file = FileDescriptorProto.FromString(descriptor.serialized_pb)
    if file.package == _PACKAGE:
        for enum in file.enum_type:
            name = enum.value[0].name.replace("UNSPECIFIED", "LATER")
            enum.value.add(name=name, number=_FAR_OFF)
        for message in file.message_type:
            if message.name in _WITH_NEW_KINDS:
                _add_kind(message)
            message.field.add(name="later_field", number=_FAR_OFF, type=Field.TYPE_STRING)
    return file


def _add_kind(message: DescriptorProto) -> None:
    message.nested_type.add(name="Later")
    message.field.add(
        name="later_kind",
        number=_FAR_OFF + 1,
        type=Field.TYPE_MESSAGE,
        type_name=f".{_PACKAGE}.{message.name}.Later",
        oneof_index=0,
    )
