"""What the server has said of one match, gathered while the player thinks."""

import asyncio
import time

from pegboard.cli.identities import SavedPledges
from pegboard.cli.words import word
from pegboard.cli.words.results import word_match_result
from pegboard.client import MatchUpdate, ServerError, Session
from pegboard.engine import AskReady, Event, Prompt, Seat, UnfairDeal

_LONG_CLOCK_SECONDS = 300
_LOW_SECONDS = 120


class MatchFeed:
    def __init__(self, seated: MatchUpdate) -> None:
        self.latest = seated
        self.is_fixture = seated.message.match.HasField("tournament")
        self.has_begun = False
        """Whether `latest` came from the stream, with every event before it."""
        self.prompt: Prompt | None = None
        self.unshown: list[Event] = []
        self.notices: list[str] = []
        """Sentences about the connection, and about the player's other matches."""
        self.ended: set[str] = set()
        """The other matches whose end the player has been told of."""
        self.unfair: UnfairDeal | None = None
        self.rematch_offer: MatchUpdate | None = None
        self.changed = asyncio.Event()
        self._is_connected = True
        self._failure: Exception | None = None
        self._arrived_at = time.monotonic()
        self._mentioned: set[str] = set()

    def deadline(self, seat: Seat) -> float | None:
        """When that seat's clock runs out, by `time.monotonic`."""
        clocks = self.latest.engine.clocks if self.latest.view and not self.latest.result else ()
        left = clocks[seat].seconds_left if clocks else None
        return None if left is None else self._arrived_at + left

    @property
    def has_long_clock(self) -> bool:
        """An untimed tournament game has one, only so that nobody can stall its round."""
        clock = self.latest.engine.match.options.clock
        is_long = (
            clock is not None
            and clock.per_move_seconds >= _LONG_CLOCK_SECONDS
            and not clock.reserve_seconds
        )
        return is_long and self.is_fixture

    def shown_deadline(self, seat: Seat) -> float | None:
        # Nobody loses on time while the server is away, so the last deadline may be wrong.
        deadline = self.deadline(seat) if self._is_connected else None
        is_far = deadline is not None and deadline - time.monotonic() > _LOW_SECONDS
        return None if is_far and self.has_long_clock else deadline

    def check(self) -> None:
        """Raises whatever ended the stream."""
        if self._failure:
            raise self._failure

    def on_connection(self, is_back: bool) -> None:
        self._is_connected = is_back
        self.notice(word("news.back" if is_back else "news.lost"))

    async def gather(self, session: Session, pledges: SavedPledges) -> None:
        try:
            await self._read(session, pledges)
        except Exception as failure:
            self._failure = failure
            self.changed.set()

    async def _read(self, session: Session, pledges: SavedPledges) -> None:
        ours = about = self.latest.match_id
        while True:
            try:
                update = await anext(session)
            except UnfairDeal as fault:  # it follows straight on the update that showed it
                if about == ours:
                    self.unfair = fault
                self.notice(word("news.unfair", match=about, fault=fault))
            except ServerError as error:
                gone = error.facts.get("match_id", ours)
                if gone == ours:
                    raise
                pledges.pop(gone, None)
            else:
                if (about := update.match_id) == ours:
                    self._take(update)
                else:
                    self._mention(update)

    def _take(self, update: MatchUpdate) -> None:
        was_paused = self.has_begun and self.latest.message.match.paused
        if update.message.match.paused != was_paused and not update.result:
            self.notice(word("news.resumed" if was_paused else "news.paused"))
        self.latest, self.prompt, self.has_begun = update, update.prompt, True
        self.unshown += update.events
        self._arrived_at = time.monotonic()
        self.changed.set()

    def _mention(self, other: MatchUpdate) -> None:
        if other.seat is None:
            return
        name = other.names[other.seat.other]
        if other.result and other.view and other.match_id not in self.ended:
            self.ended.add(other.match_id)
            result = word_match_result(other.result, other.names)
            self.notice(word("news.ended", match=other.match_id, result=result))
        is_invitation = other.prompt and isinstance(other.prompt.ask, AskReady)
        if is_invitation and name and other.match_id not in self._mentioned:
            self._mentioned.add(other.match_id)
            is_rematch = other.message.match.rematch_of == self.latest.match_id
            if is_rematch:
                self.rematch_offer = other
            kind = "called" if other.message.match.HasField("tournament") else "invited"
            if kind == "invited" or not self.is_fixture:
                self.notice(word("news.rematch" if is_rematch else f"news.{kind}", name=name))

    def notice(self, sentence: str) -> None:
        self.notices.append(sentence)
        self.changed.set()
