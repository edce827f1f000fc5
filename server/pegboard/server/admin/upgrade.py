"""Bringing the data of format 1 up to date. It had sign-in codes in full, and other ratings.

Each step is safe to repeat, so an upgrade that is cut short is finished at the next start.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog

from pegboard.server.clubs.club import rename
from pegboard.server.clubs.clubs import Clubs
from pegboard.server.clubs.log_pb2 import Member
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Refusal, log_fault
from pegboard.server.matches.kinds import MATCH, PLAYING_OF
from pegboard.server.players.accounts import OPERATOR_ID, Accounts
from pegboard.server.players.hashes import sign_in_key, slow_hash
from pegboard.server.players.kinds import PLAYER, PLAYERS, SIGN_IN_CODE, TOKEN, TOKENS_OF
from pegboard.server.players.log_pb2 import CodeIssued, Grant, PlayerEntry
from pegboard.server.players.player import Player
from pegboard.server.ratings.kinds import RATING
from pegboard.server.ratings.log_pb2 import RatingEntry
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.ratings.replay import replay
from pegboard.server.store import Entry, Head, Store, StoreUnavailable, keys, new_entry, packing
from pegboard.server.store.contract import FORMAT
from pegboard.server.tournaments.club_link import as_member
from pegboard.server.tournaments.kinds import ALL
from pegboard.server.tournaments.tournament_log import TournamentLog

log = structlog.get_logger()

_UPGRADES = "upgrades"
"""The index of the steps that are done, by when. It has `_BEGUN` before any data is changed."""
_BEGUN = "begun"


async def upgrade(store: Store, now: Now = time.time) -> float:
    """Returns the time from which matches have been able to be abandoned."""
    if not (done := dict(await store.index_page(_UPGRADES))):
        await store.index_put(_UPGRADES, _BEGUN, now())
        done = dict(await store.index_page(_UPGRADES))
    for name, step in {
        "hashed-codes": _hash_all_codes,
        "clubs": _make_clubs,
        "ratings": _work_ratings_out_again,
        "names": _list_names,
        "idle-matches": _make_matches_due,
    }.items():
        if name not in done:
            await step(store)
            done[name] = now()
            await store.index_put(_UPGRADES, name, done[name])
    return done["idle-matches"]


async def data_format(store: Store) -> int:
    """Until an upgrade begins, the data is as 0.1.0 wrote it, even in a store marked as newer."""
    return FORMAT if await store.index_page(_UPGRADES, 1) else 1


async def forget_upgrades(store: Store) -> None:
    """Before a restore: the backup says which upgrades its data has had."""
    for name, _ in await store.index_page(_UPGRADES):
        await store.index_put(_UPGRADES, name, None)


async def _work_ratings_out_again(store: Store) -> None:
    logs: dict[str, list[Entry]] = {}
    async for name in store.logs(RATING.prefix):
        with _unless_damaged(rating=name):
            entries = await store.read(name)
            if all(RatingEntry.FromString(entry.data).result.key for entry in entries):
                logs[name.removeprefix(RATING.prefix)] = entries
    accounts = Accounts(store, time.time)
    ratings = Ratings(store, time.time, accounts)
    for player_id, results in replay(
        {id_: [e.data for e in log] for id_, log in logs.items()}
    ).items():
        if await store.read(RATING.of(player_id)) == logs[player_id]:  # else another server has
            await _rewrite(store, RATING.of(player_id), list(map(new_entry, results.entries)))
        with _unless_damaged(player=player_id), suppress(Refusal):
            await ratings.rank(await accounts.by_id(player_id), results.form)


async def _list_names(store: Store) -> None:
    accounts = Accounts(store, time.time)
    for player_id, _ in await store.index_page(PLAYERS):
        with _unless_damaged(player=player_id):
            if account := await accounts.read(player_id):
                await accounts.list_name(account)


async def _make_matches_due(store: Store) -> None:
    """An untimed match used to have no due time."""
    async for index in store.indexes(PLAYING_OF.prefix):
        for match_id, _ in await store.index_page(index):
            with _unless_damaged(match=match_id):
                if entries := await store.read(MATCH.of(match_id)):
                    await store.set_due(MATCH.of(match_id), Head(len(entries), entries[-1].id), 0)


@contextmanager
def _unless_damaged(**about: str) -> Iterator[None]:
    """One damaged log must not keep the server from starting."""
    try:
        yield
    except StoreUnavailable:
        raise
    except Exception as error:
        log_fault(error, **about)


async def _make_clubs(store: Store) -> None:
    """A club has all who entered its organiser's tournaments, and the latest one's directors."""
    accounts = Accounts(store, time.time)
    members: dict[str, dict[str, Member]] = defaultdict(dict)
    directors: dict[str, list[Player]] = {}
    for tournament_id, _ in reversed(await store.index_page(ALL)):
        tournament = None
        with _unless_damaged(tournament=tournament_id):
            tournament = await TournamentLog(tournament_id, store, time.time).read()
        if tournament is None:
            continue
        directors[tournament.club_id] = list(tournament.directors.values())
        for entrant in (each for each in tournament.entrants.values() if not each.player.is_house):
            tonight = await as_member(accounts, tournament.club_id, entrant)
            member = members[tournament.club_id].setdefault(tonight.id, tonight)
            rename(member, tonight.name)
            member.number = tonight.number or member.number
    clubs = Clubs(store, time.time, accounts)
    for club_id, players in directors.items():
        await clubs.adopt(club_id, members[club_id].values())
        for player in (each for each in players if each.id != club_id):
            await clubs.set_director(club_id, player, is_director=True)


async def _hash_all_codes(store: Store) -> None:
    holders = {await keys.look_up(store, key) async for key in store.logs(SIGN_IN_CODE.prefix)}
    for player_id in {OPERATOR_ID, *[each.decode() for each in holders if each]}:
        await _hash_codes(store, player_id)


async def _hash_codes(store: Store, player_id: str) -> None:
    """Devices stay signed in. The operator's code stops working, because old backups have it."""
    entries = await store.read(PLAYER.of(player_id))
    records = [PlayerEntry.FromString(entry.data) for entry in entries]
    codes = [r.code_issued for r in records if r.code_issued.code and not r.code_issued.only_in]
    if not codes or records[0].signed_up.club:
        return
    hashes = {issued.code: await slow_hash(store, issued.code) for issued in codes}

    for digest, _ in await store.index_page(TOKENS_OF.of(player_id)):
        grant = Grant.FromString(await keys.look_up(store, TOKEN.of(digest)) or b"")
        if grant.code in hashes:
            grant = Grant(player_id=player_id, code_hash=hashes[grant.code])
            await _rewrite(store, TOKEN.of(digest), [new_entry(grant.SerializeToString())])

    if player_id == OPERATOR_ID:
        log.warning("operator_code_ended", remedy="Get a new one with `pegboard-server operator`.")
    else:
        current = CodeIssued(code_hash=hashes[codes[-1].code])
        await keys.take(store, sign_in_key(current), player_id.encode())
    for issued in codes:
        await store.delete(sign_in_key(issued))
        issued.code_hash, issued.code = hashes[issued.code], ""
    await _rewrite(store, PLAYER.of(player_id), [new_entry(r.SerializeToString()) for r in records])


async def _rewrite(store: Store, name: str, entries: list[Entry]) -> None:
    if old := await store.copy(name):
        await store.put(name, old._replace(content=packing.pack(entries)))
