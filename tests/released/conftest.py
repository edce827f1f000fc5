from tests.server.conftest import server_log  # noqa: F401  # a fixture
