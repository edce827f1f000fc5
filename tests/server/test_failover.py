"""Nobody hears of anything that a failover of a cluster can take back."""

import asyncio

import pytest

from pegboard.engine import ResignMatch
from pegboard.server.store import EMPTY, keys, new_entry
from pegboard.server.store.redis.shards import shard_of
from tests.cluster import RedisCluster
from tests.server.kit import Club, ids, in_the_end, opened_store, refusal, until
from tests.server.wire import FIRST, SECOND, Duel, call

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def _cluster(tmp_path_factory):
    patient = "--cluster-node-timeout", "6000", "--cluster-replica-no-failover", "yes"
    with RedisCluster(tmp_path_factory.mktemp("cluster"), *patient) as cluster:
        yield cluster


@pytest.fixture
def cluster(_cluster):
    _cluster.wait_until_whole()
    return _cluster


@pytest.fixture
async def club(cluster, server_log):
    async with Club(cluster.url) as club:
        await club.open_server()
        yield club


def primary_of(cluster, name):
    return cluster.primary_of(shard_of(name).slot)


def lose_writes(cluster, primary, replica):
    primary.kill()
    cluster.let_in(replica)
    cluster.fail_over(primary, "FORCE")
    primary.start()
    cluster.wait_until_whole()


async def rated_duel(club, names, is_wanted):
    """Keys fall on primaries by chance, so it tries until they are as wanted."""
    for number in range(200):
        players = [await club.player(f"{name} {number}", patience=60) for name in names]
        created = await call(players[0], "CreateMatch", player_name=players[1].me.name, rated=True)
        duel = Duel(players, created.update.match.id)
        if is_wanted(duel):
            await duel.act(FIRST), await duel.act(SECOND)
            return duel
    raise AssertionError("No match fell as wanted.")


async def results_of(player):
    return [(change.wins, change.losses) async for change in player.ratings.history()]


async def test_only_what_the_replica_has_is_confirmed(cluster):
    cut, deal = new_entry(b"cut"), new_entry(b"deal")
    primary = primary_of(cluster, "a")
    async with opened_store(cluster.url) as store:
        await asyncio.to_thread(cluster.wait_until_replicated, primary)
        assert await in_the_end(lambda: store.append("a", EMPTY, cut))
        replica = cluster.cut_off_replica(primary)
        waiting = [store.append("a", EMPTY.after(cut), deal), store.read("a"), store.probe()]
        waiting += [store.index_put("a", "b", 1), keys.take(store, "a", b"a name")]
        for error in await asyncio.gather(*waiting, return_exceptions=True):
            assert "not keeping up" in str(error)
        await asyncio.to_thread(lose_writes, cluster, primary, replica)
        assert await in_the_end(lambda: store.read("a")) == [cut]


async def test_an_ending_that_is_lost_was_never_told_or_counted(cluster, club):
    def is_apart(duel):
        others = [f"{kind}/{duel.players[0].me.id}" for kind in ("rating", "history")]
        return primary_of(cluster, f"match/{duel.id}") not in [
            primary_of(cluster, n) for n in others
        ]

    duel = await rated_duel(club, ["Ana", "Čedo"], is_apart)
    ana, primary = duel.players[0], primary_of(cluster, f"match/{duel.id}")
    hasty = Duel([await club.client(ana.token)], duel.id)
    replica = await asyncio.to_thread(cluster.cut_off_replica, primary)

    assert (await refusal(hasty.act(FIRST, ResignMatch()))).reason == "STORE_UNAVAILABLE"
    assert (await refusal(hasty.view())).reason == "STORE_UNAVAILABLE"
    await asyncio.to_thread(lose_writes, cluster, primary, replica)
    assert await ids(ana.history()) == []
    assert await ids(ana.unfinished()) == [duel.id]
    await duel.act(SECOND, ResignMatch())

    assert await until(lambda: results_of(ana)) == [(1, 0)]


async def test_a_result_that_a_rating_lost_is_handed_on_again(cluster, club):
    def is_apart(duel):
        rating = primary_of(cluster, f"rating/{duel.players[0].me.id}")
        return rating is not primary_of(cluster, f"match/{duel.id}")

    duel = await rated_duel(club, ["Iva", "Luka"], is_apart)
    iva = duel.players[0]
    primary = primary_of(cluster, rating := f"rating/{iva.me.id}")
    store, cut_off = club.servers[0].store, []

    async def append(log, *rest):
        if log == rating and not cut_off:
            cut_off.append(await asyncio.to_thread(cluster.cut_off_replica, primary))
        return await type(store).append(store, log, *rest)

    store.append = append
    await duel.act(SECOND, ResignMatch())
    await until(lambda: cut_off and primary.command("EXISTS", shard_of(rating).log(rating)))
    await asyncio.to_thread(lose_writes, cluster, primary, *cut_off)

    async def after_due_jobs():
        await club.pass_time(3)
        return await results_of(iva)

    assert await until(after_due_jobs) == [(1, 0)]
