"""The parts of tournaments, put together."""

from pegboard.server.clubs.clubs import Clubs
from pegboard.server.common.background import Background, Now
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.presence.inboxes import Inboxes
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.store import Store
from pegboard.server.tournaments.club_link import ClubLink
from pegboard.server.tournaments.director_requests import DirectorRequests
from pegboard.server.tournaments.entering import Entering
from pegboard.server.tournaments.entrant_codes import EntrantCodes
from pegboard.server.tournaments.follow_ups import FollowUps
from pegboard.server.tournaments.imports import Imports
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
    clubs: Clubs,
    matches: MatchLogs,
    invitations: Invitations,
    ratings: Ratings,
    inboxes: Inboxes,
    tournaments: TournamentLogs,
) -> tuple[TournamentService, Runner]:
    online_games = OnlineGames(store, matches, invitations)
    codes, entering = EntrantCodes(accounts, credentials), Entering(accounts, clubs)
    club_link = ClubLink(store, accounts, clubs, tournaments)
    clubs.on_change.append(club_link.after_club_change)
    seasons, follow_ups = (
        Seasons(store, tournaments, clubs),
        FollowUps(store, online_games, ratings),
    )
    runner = Runner(tournaments, online_games, follow_ups, club_link, seasons, background, now)
    service = TournamentService(
        store,
        now,
        tournaments,
        clubs,
        club_link,
        seasons,
        runner,
        DirectorRequests(now, clubs, entering, accounts, codes, online_games, inboxes),
        Imports(clubs, entering, runner.settle),
        codes,
        Downloads(seasons, matches, codes),
        online_games,
    )
    return service, runner
