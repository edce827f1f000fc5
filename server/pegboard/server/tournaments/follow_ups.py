"""The work in other logs and indexes that a tournament's entries leave to be done."""

from pegboard.server.ratings.log_pb2 import Result
from pegboard.server.ratings.ratings import Ratings, Side, revision_of
from pegboard.server.store import Store
from pegboard.server.tournaments.kinds import ALL, SEASON, TOURNAMENTS_OF
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.rounds import Game, Pairing
from pegboard.server.tournaments.tournament import CallOff, FollowUp, ListFor, Rate, Tournament


class FollowUps:
    def __init__(self, store: Store, online_games: OnlineGames, ratings: Ratings) -> None:
        self._store = store
        self._online_games = online_games
        self._ratings = ratings

    async def run(self, tournament: Tournament, follow_up: FollowUp) -> None:
        match follow_up:
            case CallOff(match_id):
                await self._online_games.call_off(match_id)
            case Rate(pairing, game):
                await self._rate(tournament, pairing, game)
            case ListFor(player_id):
                await self._list(tournament, TOURNAMENTS_OF.of(player_id))

    async def publish(self, tournament: Tournament) -> None:
        await self._list(tournament, ALL)
        if tournament.season_id:
            await self._list(tournament, SEASON.of(tournament.season_id))

    async def _list(self, tournament: Tournament, index: str) -> None:
        await self._store.index_put(index, tournament.id, tournament.created_at)

    async def _rate(self, tournament: Tournament, pairing: Pairing, game: Game) -> None:
        """A game that was not played is rated as nothing, in place of anything that came before."""
        if game.from_match:  # it has been played afresh since, and its match has rated it
            return
        result, revision = game.result, revision_of(game.revision, from_match=False)
        players = [tournament.entrants[number].player for number in pairing.entrants]
        sides = []
        for side, player in enumerate(players):
            rated = Result(
                key=tournament.game_key(pairing, game),
                revision=revision,
                opponent_id=players[1 - side].id,
            )
            if result and result.was_played:
                spread = result.tally(side, tournament.settings.scoring).spread
                rated.spreads.append(spread or (1 if side == result.winner else -1))
            sides.append(Side(player, rated))
        await self._ratings.count(sides)
