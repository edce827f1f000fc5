import signal

import pytest

from tests.processes import RedisProcess, ServerProcess


def pytest_configure():
    # A background job ignores these, and so would each program that a test sends one to.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture(scope="session")
def _shared_redis(tmp_path_factory):
    with RedisProcess(tmp_path_factory.mktemp("redis")) as process:
        yield process


@pytest.fixture
def redis_url(_shared_redis):
    """An empty Redis. A test that stops or harms one starts its own `RedisProcess`."""
    _shared_redis.command("FLUSHALL")
    return _shared_redis.url


@pytest.fixture(params=["sqlite", "redis"])
def store_address(request, tmp_path):
    """An empty store of each kind in turn."""
    if request.param == "redis":
        return request.getfixturevalue("redis_url")
    return str(tmp_path / "games.sqlite")


@pytest.fixture(scope="module")
def server_address(tmp_path_factory):
    """A `pegboard-server` that one file's tests share, so their players need different names."""
    with ServerProcess(tmp_path_factory.mktemp("server")) as server:
        yield server.address
