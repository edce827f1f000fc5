import gzip
import re
from http.client import HTTPConnection

import pytest

from pegboard.server.page.files import BUILT
from tests.processes import WebServerProcess


@pytest.fixture(scope="module")
def fetch(tmp_path_factory):
    with WebServerProcess(tmp_path_factory.mktemp("server")) as server:

        def fetch(path, method="GET", **headers):
            connection = HTTPConnection(server.url.removeprefix("http://"))
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, headers=named)
            response = connection.getresponse()
            response.body = response.read()
            connection.close()
            return response

        yield fetch


def test_the_page_allows_nothing_inline_and_no_other_host(fetch):
    page = fetch("/")
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    policy = dict(
        rule.split(" ", 1) for rule in page.headers["content-security-policy"].split("; ")
    )
    assert policy["default-src"] == "'none'"
    assert set(policy.values()) == {"'self'", "'none'"}


def test_the_page_is_asked_for_each_time_and_its_script_is_kept(fetch):
    page = fetch("/")
    assert page.headers["cache-control"] == "no-cache"
    assert fetch("/", if_none_match=page.headers["etag"]).status == 304

    script = fetch(re.search(r'src="\.(.+?\.js)"', page.body.decode())[1])
    assert script.headers["content-type"] == "text/javascript; charset=utf-8"
    assert "immutable" in script.headers["cache-control"]


def test_files_are_compressed_only_for_those_who_ask(fetch):
    plain = fetch("/").body
    assert gzip.decompress(fetch("/", accept_encoding="br, gzip;q=0.8").body) == plain
    assert fetch("/", accept_encoding="gzip;q=0").body == plain


def test_every_built_file_is_served(fetch):
    for path in BUILT.glob("assets/*"):
        assert fetch(f"/assets/{path.name}").body == path.read_bytes()


@pytest.mark.parametrize("path", ["/assets/", "/assets/old.js", "/../files.py", "/%2e%2e/files.py"])
def test_nothing_else_is_served(fetch, path):
    assert fetch(path).status == 404


def test_the_page_cannot_be_posted_to(fetch):
    assert fetch("/", "POST").status == 405
