"""The RPCs of rating_service.proto."""

import asyncio

from pegboard.server.common.background import Now
from pegboard.server.common.rpc import spectator, token_missing
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import HOUSE_BY_ID, Player
from pegboard.server.ratings.form import last_rating, rating_at, rating_message
from pegboard.server.ratings.kinds import RATING, leaderboard
from pegboard.server.ratings.log_pb2 import Form, Points, RatingEntry
from pegboard.server.ratings.ratings import Ratings, rank_score
from pegboard.server.store import Store
from pegboard.server.store.paging import page_of_numbers, read_page
from pegboard.v1 import rating_service_pb2 as pb


class RatingService:
    descriptor = pb.DESCRIPTOR.services_by_name["RatingService"]

    def __init__(self, store: Store, now: Now, accounts: Accounts, ratings: Ratings) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts
        self._ratings = ratings

    @spectator
    async def get_leaderboard(
        self, _: Player | None, request: pb.GetLeaderboardRequest
    ) -> pb.GetLeaderboardResponse:
        async def line(player_id: str, score: float) -> pb.RatedPlayer | None:
            player = await self._in_good_standing(player_id)
            if player is None:  # their last match was counted after they had left
                await self._store.index_put(index, player_id, None)
                return None
            form, _ = await self._ratings.form(player_id)
            if rank_score(form) != score:  # two processes ranked them, and the slower came last
                await self._ratings.rank(player, form)
            return self._rated(player, form)

        index = leaderboard(bots=request.bots)
        page = await read_page(self._store, index, request)
        players = filter(None, await asyncio.gather(*[line(*row) for row in page.rows]))
        return pb.GetLeaderboardResponse(players=players, next_page_token=page.next_token)

    @spectator
    async def get_rating(
        self, caller: Player | None, request: pb.GetRatingRequest
    ) -> pb.GetRatingResponse:
        player = await self._accounts.by_id(request.player_id) if request.player_id else caller
        if player is None:
            raise token_missing()
        form, length = await self._ratings.form(player.id)
        places, next_token = page_of_numbers(range(length)[::-1], request)
        entries = await self._store.read(RATING.of(player.id), places[-1] if places else length)
        records = [RatingEntry.FromString(entry.data) for entry in entries[: len(places)]]
        shown = [each for each in records if each.result.spreads or each.is_correction]
        return pb.GetRatingResponse(
            player=self._rated(player, form),
            history=await asyncio.gather(*map(self._change, reversed(shown))),
            next_page_token=next_token,
        )

    async def _in_good_standing(self, player_id: str) -> Player | None:
        if account := await self._accounts.read(player_id):
            return None if account.is_banned else account.player
        return HOUSE_BY_ID.get(player_id)

    def _rated(self, player: Player, form: Form) -> pb.RatedPlayer:
        return pb.RatedPlayer(
            player=player.message(),
            rating=rating_at(form, self._now()),
            wins=form.wins,
            losses=form.losses,
            skunks=form.skunks,
            skunked=form.skunked,
            mean_spread=form.spread / (form.wins + form.losses or 1),
            as_dealer=_averages(form.as_dealer),
            as_pone=_averages(form.as_pone),
        )

    async def _change(self, entry: RatingEntry) -> pb.RatingChange:
        result = entry.result
        opponent = await self._in_good_standing(result.opponent_id)
        change = pb.RatingChange(
            match_id=result.match_id,
            opponent=(opponent or Player(result.opponent_id, "(gone)")).message(),
            opponent_rating=rating_message(result.opponent_rating, result.opponent_deviation),
            wins=sum(spread > 0 for spread in result.spreads),
            losses=sum(spread < 0 for spread in result.spreads),
            rating=last_rating(entry.after),
            is_correction=entry.is_correction,
        )
        change.time.FromMilliseconds(entry.time_ms)
        return change


def _averages(points: Points) -> pb.DealAverages:
    deals = points.deals or 1
    return pb.DealAverages(
        deals=points.deals,
        hand=points.hand / deals,
        crib=points.crib / deals,
        play=points.play / deals,
    )
