"""How the server says no. error.proto describes each reason for clients."""

from enum import Enum

import structlog
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo
from grpc import StatusCode

from pegboard.engine import CardError, IllegalMove, OptionsError
from pegboard.engine.record import RecordError
from pegboard.server.common import metrics
from pegboard.server.common.unavailable import StoreUnavailable
from pegboard.v1 import error_pb2

log = structlog.get_logger()

# A failed call's error travels in its trailers, which gRPC clients limit to 8 KB.
_LONGEST_MESSAGE = 300
_LONGEST_FACT = 80


class Reason(Enum):
    code: StatusCode

    def __new__(cls, code: StatusCode) -> "Reason":
        reason = object.__new__(cls)
        reason._value_ = len(cls.__members__)  # reasons that share a code stay apart
        reason.code = code
        return reason

    INTERNAL = StatusCode.INTERNAL
    STORE_UNAVAILABLE = StatusCode.UNAVAILABLE
    SHUTTING_DOWN = StatusCode.UNAVAILABLE
    READER_TOO_SLOW = StatusCode.UNAVAILABLE
    MESSAGE_TOO_LARGE = StatusCode.RESOURCE_EXHAUSTED
    BAD_REQUEST = StatusCode.INVALID_ARGUMENT
    BAD_CARDS = StatusCode.INVALID_ARGUMENT
    BAD_OPTIONS = StatusCode.INVALID_ARGUMENT
    BAD_RECORD = StatusCode.INVALID_ARGUMENT
    RATE_LIMITED = StatusCode.RESOURCE_EXHAUSTED
    LIMIT_REACHED = StatusCode.RESOURCE_EXHAUSTED

    TOKEN_MISSING = StatusCode.UNAUTHENTICATED
    TOKEN_UNKNOWN = StatusCode.UNAUTHENTICATED
    BAD_NAME = StatusCode.INVALID_ARGUMENT
    NAME_TAKEN = StatusCode.ALREADY_EXISTS
    PLAYER_NOT_FOUND = StatusCode.NOT_FOUND
    TOKEN_LIMITED = StatusCode.PERMISSION_DENIED
    SIGN_UP_CLOSED = StatusCode.PERMISSION_DENIED
    BANNED = StatusCode.PERMISSION_DENIED
    NOT_OPERATOR = StatusCode.PERMISSION_DENIED
    NAME_FIXED = StatusCode.PERMISSION_DENIED

    MATCH_NOT_FOUND = StatusCode.NOT_FOUND
    CODE_NOT_FOUND = StatusCode.NOT_FOUND
    SEAT_TAKEN = StatusCode.FAILED_PRECONDITION
    NOT_YOUR_SEAT = StatusCode.PERMISSION_DENIED
    OWN_OPPONENT = StatusCode.INVALID_ARGUMENT
    MATCH_NOT_FINISHED = StatusCode.FAILED_PRECONDITION
    MATCH_OVER = StatusCode.FAILED_PRECONDITION
    GAME_OVER = StatusCode.FAILED_PRECONDITION

    NOT_YOUR_TURN = StatusCode.FAILED_PRECONDITION
    PROMPT_UNKNOWN = StatusCode.FAILED_PRECONDITION
    PROMPT_SPENT = StatusCode.FAILED_PRECONDITION
    TOO_LATE = StatusCode.FAILED_PRECONDITION
    WRONG_ACTION = StatusCode.INVALID_ARGUMENT
    DISCARD_TWO = StatusCode.INVALID_ARGUMENT
    CARD_NOT_HELD = StatusCode.INVALID_ARGUMENT
    OVER_THIRTY_ONE = StatusCode.INVALID_ARGUMENT
    POINTS_OUT_OF_RANGE = StatusCode.INVALID_ARGUMENT
    RANDOMNESS_TOO_LONG = StatusCode.INVALID_ARGUMENT

    TOURNAMENT_NOT_FOUND = StatusCode.NOT_FOUND
    NOT_DIRECTOR = StatusCode.PERMISSION_DENIED
    NOT_ENTERED = StatusCode.PERMISSION_DENIED
    WRONG_STAGE = StatusCode.FAILED_PRECONDITION
    NOT_IN_TOURNAMENT = StatusCode.NOT_FOUND
    BAD_SETTINGS = StatusCode.INVALID_ARGUMENT
    BAD_ROSTER = StatusCode.INVALID_ARGUMENT
    BAD_SCORE = StatusCode.INVALID_ARGUMENT
    MEMBER_IN_DOUBT = StatusCode.FAILED_PRECONDITION
    MEMBER_NOT_FOUND = StatusCode.NOT_FOUND
    BAD_SCORECARD = StatusCode.INVALID_ARGUMENT

    BLOCKED = StatusCode.PERMISSION_DENIED

    LADDER_NOT_FOUND = StatusCode.NOT_FOUND
    BAD_SUBMISSION = StatusCode.INVALID_ARGUMENT


class Refusal(Exception):
    """A reason, a sentence for a person, and the facts that the sentence states."""

    def __init__(self, reason: Reason, sentence: str, /, **facts: object) -> None:
        self.reason = reason
        self.sentence = shorten(sentence, _LONGEST_MESSAGE)
        self.facts = {name: shorten(str(fact), _LONGEST_FACT) for name, fact in facts.items()}
        super().__init__(self.sentence)

    def message(self) -> error_pb2.Error:
        reason = error_pb2.ErrorReason.Value(f"ERROR_REASON_{self.reason.name}")
        return error_pb2.Error(reason=reason, message=self.sentence, facts=self.facts)

    def details(self) -> tuple[Message, Message]:
        """What a failed call carries, over gRPC and HTTP alike."""
        info = ErrorInfo(reason=self.reason.name, domain="pegboard", metadata=self.facts)
        return info, self.message()


def refusal_for(error: Exception, **about: str) -> Refusal:
    """What a client may be told of any exception. A fault's own text goes only to the log."""
    match error:
        case Refusal():
            return error
        case IllegalMove():
            return Refusal(Reason[error.rule.name], error.message, **error.facts)
        case CardError():
            return Refusal(Reason.BAD_CARDS, str(error))
        case OptionsError():
            return Refusal(Reason.BAD_OPTIONS, str(error))
        case RecordError():
            return Refusal(Reason.BAD_RECORD, str(error), line=error.line or "")
        case StoreUnavailable():
            return Refusal(
                Reason.STORE_UNAVAILABLE, "The server cannot reach its store. Try again shortly."
            )
    log_fault(error, **about)
    return Refusal(Reason.INTERNAL, "The server has a fault, and has logged it.")


def log_fault(error: BaseException, **about: str) -> None:
    metrics.FAULTS.inc()
    ids = {name: shorten(value, _LONGEST_FACT) for name, value in about.items() if value}
    log.error("fault", exc_info=error, **ids)


def bad_request(field: str, sentence: str) -> Refusal:
    return Refusal(Reason.BAD_REQUEST, sentence, field=field)


def limit_reached(limit: str, most: int, sentence: str) -> Refusal:
    return Refusal(Reason.LIMIT_REACHED, sentence, limit=limit.replace("_", "-"), most=most)


def rate_limited(limit: str, seconds: int, sentence: str) -> Refusal:
    name = limit.replace("_", "-")
    return Refusal(Reason.RATE_LIMITED, sentence, limit=name, retry_seconds=seconds)


def check_length(field: str, text: str, most: int) -> str:
    if len(text) > most:
        raise bad_request(field, f"{field} has {len(text)} characters. The most is {most}.")
    return text


def quote(text: str) -> str:
    """A user's text, fit to stand in a sentence."""
    return repr(shorten(text, 40))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
