"""What a match's two players say to each other."""

from math import ceil

from pegboard.server.common.errors import bad_request, limit_reached, rate_limited
from pegboard.server.players.names import tidy_line
from pegboard.server.social.log_pb2 import TalkEntry
from pegboard.server.store import Entry
from pegboard.server.store.kinds import Kind
from pegboard.server.store.log import Log
from pegboard.v1 import social_service_pb2 as pb

TALK = Kind("talk")

_KEPT_SECONDS = 7 * 86_400
_MOST_IN_A_MATCH = 100
_BURST, _BURST_SECONDS = 5, 10
_PHRASES = {
    pb.PHRASE_HELLO: "Hello!",
    pb.PHRASE_GOOD_LUCK: "Good luck!",
    pb.PHRASE_NICE_HAND: "Nice hand!",
    pb.PHRASE_ONE_MOMENT: "One moment, please.",
    pb.PHRASE_GOOD_GAME: "Good game!",
    pb.PHRASE_THANKS: "Thanks!",
}


class TalkLog(Log[list[TalkEntry], TalkEntry]):
    kind = TALK

    def fold(self, talk: list[TalkEntry] | None, entry: Entry) -> list[TalkEntry]:
        return [*(talk or ()), TalkEntry.FromString(entry.data)]

    def when_empty(self) -> list[TalkEntry]:
        return []

    def due_after(self, change: TalkEntry) -> float:
        return self._now() + _KEPT_SECONDS


def say(talk: list[TalkEntry], now: float, seat: int, request: pb.SayRequest) -> TalkEntry | None:
    own = [each for each in talk if each.seat == seat]
    if request.request_id and request.request_id in [each.request_id for each in own]:
        return None
    phrase = request.phrase if request.phrase in _PHRASES else pb.PHRASE_UNSPECIFIED
    if not (text := _PHRASES.get(phrase) or tidy_line("text", request.text)):
        raise bad_request("text", "Give some text, or a phrase.")
    if len(own) >= _MOST_IN_A_MATCH:
        sentence = f"You can say {_MOST_IN_A_MATCH} things in a match, and you have."
        raise limit_reached("remarks", _MOST_IN_A_MATCH, sentence)
    since = abs(now - own[-_BURST].time_ms / 1000) if len(own) >= _BURST else _BURST_SECONDS
    if (wait := ceil(_BURST_SECONDS - since)) > 0:
        raise rate_limited(
            "remarks", wait, f"That is too much talk at once. Try again in {wait} s."
        )
    return TalkEntry(
        time_ms=int(now * 1000), seat=seat, text=text, phrase=phrase, request_id=request.request_id
    )


def remark_message(entry: TalkEntry) -> pb.Remark:
    remark = pb.Remark(seat=entry.seat, text=entry.text, phrase=pb.Phrase.ValueType(entry.phrase))
    remark.time.FromMilliseconds(entry.time_ms)
    return remark
