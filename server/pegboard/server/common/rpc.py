"""Each RPC is written once, as a method of caller and request that declares who may call it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, Protocol, TypeVar

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pegboard.server.common.errors import Reason, Refusal

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Access(Enum):
    ANYONE = auto()
    SPECTATOR = auto()
    SIGNED_IN = auto()
    ENTRANT = auto()
    OPERATOR = auto()


def anyone(handler: Handler) -> Handler:
    """The caller is None without a token. A token that is given must still be a good one."""
    vars(handler)["access"] = Access.ANYONE
    return handler


def spectator(handler: Handler) -> Handler:
    """As `anyone` where results are public. Elsewhere it needs a token, and any token will do."""
    vars(handler)["access"] = Access.SPECTATOR
    return handler


def signed_in(handler: Handler) -> Handler:
    vars(handler)["access"] = Access.SIGNED_IN
    return handler


def entrant(handler: Handler) -> Handler:
    """As `signed_in`, but a token for one tournament will do. The handler must keep it to that."""
    vars(handler)["access"] = Access.ENTRANT
    return handler


def operator(handler: Handler) -> Handler:
    vars(handler)["access"] = Access.OPERATOR
    return handler


def costs(limit: str) -> Callable[[Handler], Handler]:
    """Each call also counts against that one of an address's `Limits`."""

    def declare(handler: Handler) -> Handler:
        vars(handler)["limit"] = limit
        return handler

    return declare


def asks_coach(handler: Handler) -> Handler:
    """Only a few such calls may be waiting at once. Any more are refused."""
    vars(handler)["asks_coach"] = True
    return handler


def token_limited(tournament_id: str) -> Refusal:
    return Refusal(
        Reason.TOKEN_LIMITED,
        "You are signed in with a director's code, which is good only for that tournament.",
        tournament_id=tournament_id,
    )


def token_missing() -> Refusal:
    return Refusal(
        Reason.TOKEN_MISSING,
        "This call needs the header 'authorization: Bearer TOKEN'. SignUp or SignIn gives a token.",
    )


class Service(Protocol):
    descriptor: Any
    """A `ServiceDescriptor`. Each of its methods is here, with its name in snake case."""


@dataclass(frozen=True)
class Rpc:
    method: MethodDescriptor
    request_type: type[Message]
    access: Access
    limit: str | None
    asks_coach: bool
    handler: Callable[..., Any]
    """Takes the caller and the request. For a stream of requests, it takes an iterator of them,
    with a `Refusal` in place of any that could not be read. A response may be a message or
    its encoded bytes."""

    @cached_property
    def is_bulk(self) -> bool:
        """Whether it gives a list, a whole tournament, records or an analysis."""
        gives = self.method.output_type.fields_by_name
        is_analysis = self.limit == "address_analyses_an_hour"
        return is_analysis or "next_page_token" in gives or "state" in gives


def rpcs_of(service: Service) -> Iterator[Rpc]:
    """Fails, and so stops the server starting, if an RPC lacks a handler or a declared access."""
    for method in service.descriptor.methods:
        handler = getattr(service, re.sub(r"\B([A-Z])", r"_\1", method.name).lower())
        limit, coach = getattr(handler, "limit", None), hasattr(handler, "asks_coach")
        yield Rpc(method, GetMessageClass(method.input_type), handler.access, limit, coach, handler)
