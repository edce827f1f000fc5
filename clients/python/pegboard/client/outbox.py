"""Actions that the server has not answered yet. They are sent again on each new stream."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from pegboard.client.errors import from_message, will_pass
from pegboard.v1 import play_service_pb2 as pb

_RESEND_SECONDS = 0.25
_GATHER_SECONDS = 0.02
"""The least time between messages, while any action lacks its answer. A server pays by the message.
With one match there is nothing to send until the answer has come, so nothing waits."""
_ACTIONS_IN_A_MESSAGE = 500  # well under the server's limit on a message


@dataclass(slots=True)
class _PendingAction:
    request: pb.ActRequest
    outcome: asyncio.Future[int]


class Outbox:
    """An action is in only one list at a time, so each answer finds the action that it is for."""

    def __init__(self) -> None:
        self._unsent: list[_PendingAction] = []
        self._sent: dict[tuple[str, str], list[_PendingAction]] = {}
        self._held: list[_PendingAction] = []
        """Refused for a reason that will pass, and waiting a moment."""
        self._has_changed = asyncio.Event()
        self._gathers_until = 0.0

    def post(self, request: pb.ActRequest) -> asyncio.Future[int]:
        pending = _PendingAction(request, asyncio.get_running_loop().create_future())
        self._unsent.append(pending)
        self._has_changed.set()
        return pending.outcome

    def start_again(self) -> None:
        """The stream is new, and will not answer what was sent on the last."""
        self._held += [pending for sent in self._sent.values() for pending in sent]
        self._sent.clear()
        self._release()

    async def take(self) -> list[pb.ActRequest]:
        while (seconds := self._seconds_to_wait()) != 0:
            self._has_changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._has_changed.wait()
        self._gathers_until = monotonic() + _GATHER_SECONDS
        batch = self._unsent[:_ACTIONS_IN_A_MESSAGE]
        del self._unsent[:_ACTIONS_IN_A_MESSAGE]
        for pending in batch:
            key = pending.request.match_id, pending.request.prompt_id
            self._sent.setdefault(key, []).append(pending)
        return [pending.request for pending in batch]

    def settle(self, answer: pb.Answer) -> bool:
        """False if the answer is to no action of ours."""
        key = answer.match_id, answer.prompt_id
        if not (sent := self._sent.get(key)):
            return False
        pending = sent.pop(0)
        if not sent:
            del self._sent[key]
        if self._unsent and not self._sent:
            self._has_changed.set()
        error = from_message(answer.refused) if answer.HasField("refused") else None
        if error and will_pass(error):
            if not self._held:
                asyncio.get_running_loop().call_later(_RESEND_SECONDS, self._release)
            self._held.append(pending)
        elif pending.outcome.cancelled():
            pass
        elif error:
            pending.outcome.set_exception(error)
        else:
            pending.outcome.set_result(answer.accepted.event_number)
        return True

    def fail(self, error: Exception | None) -> None:
        """No answers will come."""
        self.start_again()
        for pending in self._unsent:
            if error and not pending.outcome.done():
                pending.outcome.set_exception(error)
                pending.outcome.exception()  # the session raises it too, so none goes unheard
            pending.outcome.cancel()
        self._unsent.clear()

    def _seconds_to_wait(self) -> float | None:
        """None while there is nothing to send."""
        if not self._unsent:
            return None
        if not self._sent or len(self._unsent) >= _ACTIONS_IN_A_MESSAGE:
            return 0
        return max(self._gathers_until - monotonic(), 0)

    def _release(self) -> None:
        self._unsent[:0] = self._held
        self._held.clear()
        self._has_changed.set()
