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
from pegboard.server.tournaments.director import Director
from pegboard.server.tournaments.fixtures import Fixtures
from pegboard.server.tournaments.follow_ups import FollowUps
from pegboard.server.tournaments.registry import Registry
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
    fixtures = Fixtures(store, tables, invitations)
    registry = Registry(accounts, Members(store, accounts), credentials)
    runner = Runner(desks, fixtures, FollowUps(store, fixtures, ratings), background, now)
    director = Director(desks, accounts, registry, fixtures)
    downloads = Downloads(desks, tables, registry)
    service = TournamentService(store, desks, runner, director, registry, downloads, fixtures)
    return service, runner
