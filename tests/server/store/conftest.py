import pytest

from tests.cluster import RedisCluster
from tests.processes import RedisProcess


@pytest.fixture(scope="module")
def _shared_cluster(tmp_path_factory):
    patient = "--cluster-node-timeout", "60000"
    with RedisCluster(tmp_path_factory.mktemp("cluster"), *patient, replicas=0) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def _shared_valkey(tmp_path_factory):
    with RedisProcess(tmp_path_factory.mktemp("valkey"), server="valkey-server") as process:
        yield process


@pytest.fixture(scope="module")
def _shared_valkey_cluster(tmp_path_factory):
    folder, patient = tmp_path_factory.mktemp("cluster"), ("--cluster-node-timeout", "60000")
    with RedisCluster(folder, *patient, replicas=0, server="valkey-server") as cluster:
        yield cluster


SLOW = [pytest.param(k, marks=pytest.mark.slow) for k in ("cluster", "valkey", "valkey_cluster")]


@pytest.fixture(params=["sqlite", "redis", *SLOW])
def store_address(request, tmp_path):
    """An empty store of every kind that is supported, in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "games.sqlite")
    if request.param == "redis":
        return request.getfixturevalue("redis_url")
    shared = request.getfixturevalue(f"_shared_{request.param}")
    for primary in getattr(shared, "primaries", [shared]):
        primary.command("FLUSHALL")
    return shared.url
