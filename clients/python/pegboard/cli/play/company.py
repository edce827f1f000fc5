"""What a player at a terminal hears beside the game: news, talk, and an opponent who has gone."""

import asyncio
from contextlib import suppress

from pegboard.cli.play.feed import MatchFeed
from pegboard.cli.words import word
from pegboard.cli.words.results import word_time
from pegboard.cli.words.unplayed import word_unplayed
from pegboard.client import Client, ServerError
from pegboard.v1.game_pb2 import ENDING_OUT_OF_TIME
from pegboard.v1.match_pb2 import Match
from pegboard.v1.news_pb2 import News, NewsItem
from pegboard.v1.player_pb2 import PLAYER_KIND_HOUSE_BOT
from pegboard.v1.social_service_pb2 import Phrase, Remark

_LOOK_SECONDS = 5


class Company:
    def __init__(self, client: Client, feed: MatchFeed) -> None:
        self._client, self._feed = client, feed
        self._news: asyncio.Queue[News] = asyncio.Queue()
        self._heard: set[str] = set()
        self._remarks_heard = 0
        self._opponent_is_online = True
        self.is_muted = False

    def on_news(self, news: News) -> None:
        self._news.put_nowait(news)

    async def say(self, text: str) -> str:
        """Returns what to tell the player."""
        try:
            await self._client.social.say(self._feed.latest.match_id, text)
        except ServerError as error:
            return str(error)
        return word("news.said")

    async def follow(self) -> None:
        while True:
            with suppress(ServerError):
                await self._look_for_opponent()
                with suppress(TimeoutError):
                    await self._tell(await asyncio.wait_for(self._news.get(), _LOOK_SECONDS))

    async def _tell(self, news: News) -> None:
        feed, ours = self._feed, self._feed.latest.match_id
        items = [i for i in news.items if i.id not in self._heard and i.talk_in in ("", ours)]
        self._heard.update(item.id for item in items)
        if items:  # first, so that talk which comes meanwhile is news again
            await self._client.social.dismiss(items)
        for item in reversed(items):
            if item.talk_in:
                await self._tell_talk()
            elif item.ended.id not in (ours, *feed.ended) and (told := word_news(item, news)):
                feed.ended.update([item.ended.id] if item.ended.id else ())
                feed.notice(told)

    async def _tell_talk(self) -> None:
        latest = self._feed.latest
        remarks = await self._client.social.talk(latest.match_id)
        for remark in remarks[self._remarks_heard :]:
            if remark.seat != latest.seat and not self.is_muted:
                self._feed.notice(f"{latest.names[remark.seat]}: {_word_remark(remark)}")
        self._remarks_heard = len(remarks)

    async def _look_for_opponent(self) -> None:
        latest = self._feed.latest
        assert latest.seat is not None
        other = latest.message.match.seats[latest.seat.other].player
        if not other.id or other.kind == PLAYER_KIND_HOUSE_BOT or latest.result:
            return
        is_online = await self._client.social.is_online(other.id)
        if is_online == self._opponent_is_online:
            return
        self._opponent_is_online, clock = is_online, latest.engine.match.options.clock
        if is_online or not latest.view:
            self._feed.notice(word("news.online" if is_online else "news.offline", name=other.name))
        elif clock:
            time = word_time(clock.per_move_seconds)
            self._feed.notice(word("news.gone_timed", name=other.name, time=time))
        else:
            days = (await self._client.get_server()).abandon_after_days
            self._feed.notice(word("news.gone", name=other.name, days=days))


def word_news(item: NewsItem, news: News) -> str:
    match item.WhichOneof("kind"):
        case "renamed":
            return word("news.renamed", name=news.you.name)
        case "announcement":
            return word("news.announced", text=item.announcement.text)
        case "ended":
            return word("news.ended", match=item.ended.id, result=_word_end(item.ended))
    return ""


def _word_end(match: Match) -> str:
    if match.result.ending == ENDING_OUT_OF_TIME:
        return word("result.on_time", name=match.seats[match.result.winner].player.name)
    return word_unplayed(match)


def _word_remark(remark: Remark) -> str:
    if remark.phrase and remark.phrase in Phrase.values():
        return word(f"phrase.{Phrase.Name(remark.phrase).removeprefix('PHRASE_').lower()}")
    return remark.text
