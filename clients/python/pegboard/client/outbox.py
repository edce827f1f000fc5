"""Actions that the server has not answered yet. They are sent again on each new stream."""

import asyncio
from dataclasses import dataclass

from pegboard.client.errors import from_message, will_pass
from pegboard.v1 import play_service_pb2 as pb

_RESEND_SECONDS = 0.25
_ACTIONS_IN_A_MESSAGE = 500  # well under the server's limit on a message


@dataclass(slots=True)
class _Letter:
    request: pb.ActRequest
    outcome: asyncio.Future[int]


class Outbox:
    def __init__(self) -> None:
        self._unanswered: dict[tuple[str, str], list[_Letter]] = {}
        self._unsent: list[_Letter] = []
        self._has_unsent = asyncio.Event()

    def post(self, request: pb.ActRequest) -> asyncio.Future[int]:
        letter = _Letter(request, asyncio.get_running_loop().create_future())
        self._unanswered.setdefault((request.match_id, request.prompt_id), []).append(letter)
        self._queue(letter)
        return letter.outcome

    def start_again(self) -> None:
        self._unsent = [letter for letters in self._unanswered.values() for letter in letters]
        self._has_unsent.set()

    async def take(self) -> list[pb.ActRequest]:
        while not self._unsent:
            self._has_unsent.clear()
            await self._has_unsent.wait()
        batch = self._unsent[:_ACTIONS_IN_A_MESSAGE]
        del self._unsent[:_ACTIONS_IN_A_MESSAGE]
        return [letter.request for letter in batch]

    def settle(self, answer: pb.Answer) -> bool:
        """False if the answer is to no action of ours."""
        key = answer.match_id, answer.prompt_id
        if not (letters := self._unanswered.get(key)):
            return False
        error = from_message(answer.refused) if answer.HasField("refused") else None
        letter = letters.pop(0)
        if error and will_pass(error):
            letters.append(letter)
            asyncio.get_running_loop().call_later(_RESEND_SECONDS, self._resend, letter)
            return True
        if not letters:
            del self._unanswered[key]
        if letter.outcome.cancelled():
            pass
        elif error:
            letter.outcome.set_exception(error)
        else:
            letter.outcome.set_result(answer.accepted.event_number)
        return True

    def fail(self, error: Exception | None) -> None:
        """No answers will come."""
        for letters in self._unanswered.values():
            for letter in letters:
                if error and not letter.outcome.done():
                    letter.outcome.set_exception(error)
                    letter.outcome.exception()  # the session raises it too, so none goes unheard
                letter.outcome.cancel()
        self._unanswered.clear()

    def _resend(self, letter: _Letter) -> None:
        if not letter.outcome.done():
            self._queue(letter)

    def _queue(self, letter: _Letter) -> None:
        self._unsent.append(letter)
        self._has_unsent.set()
