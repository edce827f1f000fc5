import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import WebServerProcess
from tests.web.kit import PATIENCE_MS, Browsers, launch

expect.set_options(timeout=PATIENCE_MS)


# Not for the session: while Playwright runs, it keeps an event loop that async tests would trip on.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One file's tests share it, so their players need different names."""
    with WebServerProcess(tmp_path_factory.mktemp("server")) as process:
        yield process


@pytest.fixture
def visit(browser, server):
    """`visit("#/lobby", name="Ana")` opens the page in a browser of somebody's own."""
    with Browsers(browser, server) as browsers:
        yield browsers.visit
