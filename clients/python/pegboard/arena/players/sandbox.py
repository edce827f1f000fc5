"""Running a program that nobody vouches for. docs/ladder.md says what it can and cannot do."""

import mmap
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pegboard
from pegboard.arena.errors import ArenaError

MEGABYTES = 1024
_SCRATCH_MEGABYTES = 128
_THREADS = 64
_NOBODY = "65534"
_SYSTEM = "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"
_SETTINGS = "alternatives", "ld.so.cache", "java*", "mono"
_PARTS_OF_PYTHON = "bin", "lib", "lib64", "pyvenv.cfg"
"""Not its whole prefix, which may be ~/.local or the folder that has the submissions."""
_IMPORT = "import pegboard.codec"
_PATH = f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin"


@dataclass(frozen=True)
class Sandbox:
    wrapper: str = ""
    """A command to put before each bot's, with `{folder}` for its folder. Else bubblewrap."""
    shared: Sequence[str] = ()
    """Folders that bubblewrap lets every bot read, such as a language's outside /usr."""

    def check(self) -> None:
        """Raises `ArenaError` unless programs run in it."""
        if not self.wrapper and not shutil.which("bwrap"):
            raise ArenaError(
                "There is no sandbox here, so a submission could do whatever you can. On Linux, "
                "install bubblewrap. Otherwise name a container's command with --sandbox, or "
                "add --trust if you trust every entrant."
            )
        if failure := self._failure_of("true"):
            is_old = not self.wrapper and "Unknown option" in failure
            remedy = " It needs bubblewrap 0.8 or later." if is_old else ""
            raise ArenaError(f"The sandbox does not start.{remedy} {failure}")
        # Otherwise every Python submission would fail, and its author would get the blame.
        if not self.wrapper and (failure := self._failure_of(sys.executable, "-c", _IMPORT)):
            raise ArenaError(
                "Pegboard's Python does not run in the sandbox. Install Pegboard in a virtual "
                f"environment that every user can read, or add --share DIR. {failure}"
            )

    def _failure_of(self, *command: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            try:
                words = self.around(command, Path(folder))
                tried = subprocess.run(words, capture_output=True, timeout=120, check=False)
            except (OSError, ValueError, subprocess.TimeoutExpired) as error:
                return str(error)
        said = tried.stderr.decode(errors="replace").strip()[-500:]
        return (said or "It failed.") if tried.returncode else ""

    def around(self, command: Sequence[str], folder: Path) -> list[str]:
        if self.wrapper:
            words = [word.replace("{folder}", str(folder)) for word in shlex.split(self.wrapper)]
            return [*words, "python3" if command[0] == sys.executable else command[0], *command[1:]]
        limits = {"data": MEGABYTES << 20, "fsize": _SCRATCH_MEGABYTES << 20, "nproc": _THREADS}
        return [
            *("bwrap", "--die-with-parent", "--new-session", "--hostname", "sandbox"),
            *[f"--unshare-{space}" for space in ("pid", "net", "ipc", "uts", "cgroup-try")],
            *self._files(folder),
            *self._environment(),
            *_as_a_user_without_rights(),
            *("prlimit", "--core=0", "--nofile=256", *[f"--{k}={v}" for k, v in limits.items()]),
            *("--", *command),
        ]

    def _files(self, folder: Path) -> list[str]:
        words = ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
        words += ["--size", str(_SCRATCH_MEGABYTES << 20), "--perms", "1777", "--tmpfs", "/tmp"]
        readable = self._readable()
        for path in readable:
            words += [*_folders_above(path), "--ro-bind-try", str(path), str(path)]
        # A virtual environment may reach its Python by way of a link, such as one in ~/.local/bin.
        for link in _links_from(python := Path(sys.executable)):
            if not any(map(link.is_relative_to, readable)):
                words += [*_folders_above(link), "--symlink", str(python.resolve()), str(link)]
                break
        return [*words, "--ro-bind", str(folder), "/bot", "--chdir", "/bot", "--remount-ro", "/"]

    def _readable(self) -> list[Path]:
        prefixes = sys.prefix, sys.base_prefix
        python = [Path(prefix, part) for prefix in prefixes for part in _PARTS_OF_PYTHON]
        python += [Path(sys.executable).resolve(), *map(Path, pegboard.__path__)]
        settings = [path for name in _SETTINGS for path in Path("/etc").glob(name)]
        folders = map(Path, (*_SYSTEM, *self.shared))
        paths = {each.absolute() for each in (*folders, *python, *settings)}
        return sorted(path for path in paths if paths.isdisjoint(path.parents))

    def _environment(self) -> list[str]:
        shared = [f"{Path(folder).absolute()}/bin" for folder in self.shared]
        settings = {"PATH": ":".join([*shared, _PATH]), "HOME": "/tmp", "LANG": "C.UTF-8"}
        settings |= BOT_ENVIRONMENT | {"OMP_NUM_THREADS": "1", "GOMAXPROCS": "2"}
        return ["--clearenv", *[word for pair in settings.items() for word in ("--setenv", *pair)]]


# A fixed hash seed gives a set the same order in every process.
BOT_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8", "PEGBOARD_IN_ARENA": "1"}


def _folders_above(path: Path) -> list[str]:
    """If bubblewrap made them unasked, only their owner could enter them."""
    return [word for parent in reversed(path.parents[:-1]) for word in ("--dir", str(parent))]


def _links_from(path: Path) -> Iterator[Path]:
    while path.is_symlink():
        yield (path := Path(os.path.normpath(path.parent / path.readlink())))


def _as_a_user_without_rights() -> list[str]:
    own_user = ["--unshare-user", "--disable-userns"]
    if sys.platform == "win32" or os.geteuid():
        return [*own_user, "--"]
    # Linux does not limit root's processes, whatever user it maps to. So first become nobody.
    return [
        *("--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"),
        *("setpriv", "--reuid", _NOBODY, "--regid", _NOBODY, "--clear-groups"),
        *("bwrap", *own_user, "--dev-bind", "/", "/", "--"),
    ]


def megabytes_used(pid: int) -> float:
    """By a process and all under it. The kernel's limit is only for each one alone."""
    used = 0.0
    with suppress(OSError):  # it has just ended
        pages = int(Path(f"/proc/{pid}/statm").read_bytes().split()[1])
        used = pages * mmap.PAGESIZE / 2**20
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            used += sum(megabytes_used(int(child)) for child in children.read_bytes().split())
    return used
