"""The tests that are written in TypeScript, and the library as it reaches its users."""

import gzip
import json

import pytest

from tests.processes import REPOSITORY, WebServerProcess, program
from tests.typescript.kit import node, run

pytestmark = pytest.mark.slow

STORIES = sorted(path.name for path in (REPOSITORY / "tests" / "typescript").glob("*.test.ts"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    flags = "--allow-origin", "https://club.example", "--limit", "player-calls-a-minute=20"
    with WebServerProcess(folder, None, *flags) as server:
        yield server


@pytest.mark.parametrize("name", STORIES)
def test_in_node(server, name):
    """Node must also end by itself, so nothing is left open."""
    run(node(f"tests/typescript/{name}"), GRPC_ADDRESS=server.address, HTTP_URL=server.url)


def test_a_page_gets_nothing_of_node_nor_of_services_that_it_does_not_use(tmp_path):
    page = tmp_path / "page.js"
    esbuild = [REPOSITORY / "node_modules" / ".bin" / "esbuild", "tests/typescript/page.ts"]
    options = ["--bundle", "--minify", "--format=esm", "--conditions=pegboard-source"]
    run([*esbuild, *options, f"--outfile={page}", f"--metafile={tmp_path / 'parts.json'}"])

    [output] = json.loads((tmp_path / "parts.json").read_text())["outputs"].values()
    parts = " ".join(name for name, part in output["inputs"].items() if part["bytesInOutput"])
    assert "match_service_pb" in parts
    assert "analysis_service_pb" not in parts and "connect-node" not in parts
    assert len(gzip.compress(page.read_bytes())) < 50_000  # a quarter of what the page may weigh


def test_the_packed_library_works_in_plain_javascript(server, tmp_path):
    pack = ["pack", "--workspace", "@pegboard/client", "--pack-destination", tmp_path]
    tarball = tmp_path / run([program("npm"), *pack]).split()[-1]
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run([program("npm"), "install", "--prefer-offline", "--no-audit", tarball], cwd=tmp_path)

    manual = (REPOSITORY / "docs" / "typescript.md").read_text()
    (tmp_path / "game.js").write_text(manual.split("```js\n")[1].partition("```")[0])
    printed = run([program("node"), "game.js"], cwd=tmp_path, PEGBOARD_SERVER=server.address)
    assert "121" in printed.split()
