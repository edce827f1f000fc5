"""The package works outside the checkout. Both ways install what is committed."""

import json
import os
import re
import subprocess
import sys
import venv
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.engine.pages import examples, page
from tests.processes import REPOSITORY, clean_environment

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

PAGE = REPOSITORY / "server" / "pegboard" / "server" / "page" / "built"


def run(*command, cwd):
    environment = clean_environment(XDG_DATA_HOME=str(cwd), XDG_CONFIG_HOME=str(cwd))
    environment.pop("PYTHONPATH", None)
    done = subprocess.run(
        command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def a_built_wheel(folder):
    """By way of the source distribution, as a release is built."""
    run("git", "clone", REPOSITORY.as_uri(), "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=folder)
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


def a_git_url(_):
    return f"git+{REPOSITORY.as_uri()}"


@pytest.mark.parametrize("source", [a_built_wheel, a_git_url])
def test_installed_from(source, tmp_path):
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = sys.executable, "-m", "pip", "--python", programs / "python"
    pins = "--constraint", REPOSITORY / "constraints.txt"
    run(*pip, "install", "--no-compile", *pins, source(tmp_path), cwd=tmp_path)

    def installed(program, *arguments):
        return run(programs / program, *arguments, cwd=tmp_path)

    assert str(tmp_path) in installed("python", "-c", "import pegboard.engine as e; print(e)")
    score = installed("pegboard", "score", "5H", "5C", "5S", "JD", "5D", "--json")
    assert json.loads(score)["points"] == 29
    arena = installed("pegboard", "arena", "expert", "greedy", "--games", "2", "--json")
    assert json.loads(arena)["games"] == 2
    flags = "--port", "0", "--store", "club.sqlite", "--stop-when-input-ends"
    assert "pegboard play --server" in installed("pegboard-server", *flags)
    assert " won " in installed("python", "-c", examples(page("sdk.md"), "python")[0])

    # With nothing on the path, so there is no Node.
    with subprocess.Popen(
        [programs / "pegboard-server", *flags],
        cwd=tmp_path,
        env={"PATH": ""},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        server.stdout.readline()
        url = server.stdout.readline().split()[-1]
        fetch = build_opener(ProxyHandler({})).open
        files = re.findall(r'(?:src|href)="\.?(/assets/[^"]+)"', fetch(url).read().decode())
        assert any(name.endswith(".js") for name in files)
        for name in files:
            assert fetch(url + name).read() == (PAGE / name[1:]).read_bytes()
