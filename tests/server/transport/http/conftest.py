import pytest


@pytest.fixture
async def server(club):
    """The club's server, with both ports open."""
    [server] = club.servers
    server.http_port = server.open_http("127.0.0.1", 0, ["https://club.example"])
    return server
