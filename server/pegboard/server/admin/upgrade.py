"""Bringing the data of format 1 up to date. It stored every sign-in code in full.

Each step is safe to repeat, so an upgrade that is cut short is finished at the next start.
"""

import structlog

from pegboard.server.players.accounts import OPERATOR_ID
from pegboard.server.players.hashes import sign_in_key, slow_hash
from pegboard.server.players.kinds import PLAYER, SIGN_IN_CODE, TOKEN, TOKENS_OF
from pegboard.server.players.log_pb2 import CodeIssued, Grant, PlayerEntry
from pegboard.server.store import Entry, Store, keys, new_entry, packing

log = structlog.get_logger()

_UPGRADES, _HASHED_CODES = "upgrades", "hashed-codes"
"""An index of the upgrades that are done, and its one member."""


async def upgrade(store: Store) -> None:
    if _HASHED_CODES in dict(await store.index_page(_UPGRADES)):
        return
    holders = {await keys.look_up(store, key) async for key in store.logs(SIGN_IN_CODE.prefix)}
    for player_id in {OPERATOR_ID, *[each.decode() for each in holders if each]}:
        await _hash_codes(store, player_id)
    await store.index_put(_UPGRADES, _HASHED_CODES, 1)


async def forget_upgrades(store: Store) -> None:
    """Before a restore: the backup says which upgrades its data has had."""
    await store.index_put(_UPGRADES, _HASHED_CODES, None)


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
