import socket
import sys
from ipaddress import ip_address

import grpc
import psutil
import pytest

from pegboard.client import Client
from pegboard.server.transport.ports import bind_grpc
from tests.processes import WebServerProcess

pytestmark = pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="There is no IPv6.")


def listening(*processes):
    """Each socket's address and port. An IPv4 address may be written as an IPv6 one."""
    sockets = [each for process in processes for each in process.net_connections("tcp")]
    found = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    return {(ip_address(host.removeprefix("::ffff:")), port) for host, port in found}


@pytest.mark.parametrize(
    "flags",
    [
        (),
        ("--port", "0"),
        pytest.param(
            ("--workers", "2"),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Workers need Linux."),
        ),
    ],
)
async def test_an_ipv4_host_opens_no_port_on_ipv6(tmp_path, redis_url, flags):
    hosts = "--host", "0.0.0.0", "--metrics-host", "0.0.0.0", "--metrics-port", "0"
    with WebServerProcess(tmp_path, redis_url, *hosts, *flags) as server:
        process = psutil.Process(server.process.pid)
        found = listening(process, *process.children())
        assert [str(address) for address, _ in found] == ["0.0.0.0"] * 3
        async with Client(f"localhost:{server.port}") as client:
            assert await client.house_bots()


async def test_the_ipv6_wildcard_serves_both_families(tmp_path):
    with WebServerProcess(tmp_path, None, "--host", "::") as server:
        for host in ("127.0.0.1", "[::1]"):
            async with Client(f"{host}:{server.port}") as client:
                assert await client.house_bots()


async def test_on_windows_each_ipv4_address_is_bound_by_itself():
    server = grpc.aio.server()
    port = bind_grpc(server.add_insecure_port, "0.0.0.0", 0, system="win32")
    await server.start()
    found = [address for address, each in listening(psutil.Process()) if each == port]
    await server.stop(None)
    assert {address.version for address in found} == {4}
    assert ip_address("127.0.0.1") in found
