import pytest

from tests.processes import RedisProcess, ServerProcess

# Redis becomes a replica, as in a failover, after the store is opened and before it is first read.
FAIL_OVER_WHILE_STARTING = """
import redis
from pegboard.server.app import App

async def fail_over_first(app, host, port, start=App.start):
    redis.Redis("127.0.0.1", {port}).execute_command("REPLICAOF", "127.0.0.1", {primary})
    return await start(app, host, port)

App.start = fail_over_first
"""


def test_a_failover_during_the_start_is_reported_without_a_traceback(tmp_path):
    with RedisProcess(tmp_path / "old") as old, RedisProcess(tmp_path / "new") as new:
        code = FAIL_OVER_WHILE_STARTING.format(port=old.port, primary=new.port)
        (tmp_path / "sitecustomize.py").write_text(code)
        server = ServerProcess(tmp_path, old.url)
        server.environment = {"PYTHONPATH": str(tmp_path)}
        with pytest.raises(AssertionError, match="The store failed while the server was starting"):
            server.start()
        server.process.communicate(timeout=60)
        assert server.process.returncode == 1
    assert "Traceback" not in server.log.read_text()
