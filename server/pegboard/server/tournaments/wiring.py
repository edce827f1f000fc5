"""The parts of tournaments, put together."""

from pegboard.server.common.background import Background, Now
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.tables import Tables
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.members import Members
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.store import Store
from pegboard.server.tournaments.desks import Desks
from pegboard.server.tournaments.director_requests import DirectorRequests
from pegboard.server.tournaments.entrant_accounts import EntrantAccounts
from pegboard.server.tournaments.follow_ups import FollowUps
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.runner import Runner
from pegboard.server.tournaments.service import TournamentService
from pegboard.server.tournaments.views.exports.downloads import Downloads


def wire_tournaments(
    store: Store,
    now: Now,
    background: Background,
    accounts: Accounts,
    credentials: Credentials,
    tables: Tables,
    invitations: Invitations,
    ratings: Ratings,
) -> tuple[TournamentService, Runner]:
    desks = Desks(store, now)
    online_games = OnlineGames(store, tables, invitations)
    entrant_accounts = EntrantAccounts(accounts, Members(store, accounts), credentials)
    runner = Runner(desks, online_games, FollowUps(store, online_games, ratings), background, now)
    director = DirectorRequests(desks, accounts, entrant_accounts, online_games)
    downloads = Downloads(desks, tables, entrant_accounts)
    service = TournamentService(
        store, desks, runner, director, entrant_accounts, downloads, online_games
    )
    return service, runner
