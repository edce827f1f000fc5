"""The parts of tournaments, put together."""

from pegboard.server.common.background import Background, Now
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.members import Members
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.store import Store
from pegboard.server.tournaments.director_requests import DirectorRequests
from pegboard.server.tournaments.entrant_accounts import EntrantAccounts
from pegboard.server.tournaments.follow_ups import FollowUps
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.runner import Runner
from pegboard.server.tournaments.seasons import Seasons
from pegboard.server.tournaments.service import TournamentService
from pegboard.server.tournaments.tournament_log import TournamentLogs
from pegboard.server.tournaments.views.exports.downloads import Downloads


def wire_tournaments(
    store: Store,
    now: Now,
    background: Background,
    accounts: Accounts,
    credentials: Credentials,
    matches: MatchLogs,
    invitations: Invitations,
    ratings: Ratings,
    tournaments: TournamentLogs,
) -> tuple[TournamentService, Runner]:
    online_games = OnlineGames(store, matches, invitations)
    entrant_accounts = EntrantAccounts(accounts, Members(store, accounts), credentials)
    seasons, follow_ups = Seasons(store, tournaments), FollowUps(store, online_games, ratings)
    runner = Runner(tournaments, online_games, follow_ups, seasons, background, now)
    director = DirectorRequests(seasons, accounts, entrant_accounts, online_games)
    downloads = Downloads(seasons, matches, entrant_accounts)
    service = TournamentService(
        store, tournaments, seasons, runner, director, entrant_accounts, downloads, online_games
    )
    return service, runner
