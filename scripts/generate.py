"""Generate Python from the .proto files. With --check, fail if what is checked in is stale."""

import os
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

REPOSITORY = Path(__file__).resolve().parent.parent
ROOTS = (REPOSITORY / "proto", REPOSITORY / "server")


def generate(root: Path) -> dict[Path, str]:
    """What each generated file under `root` should hold."""
    protos = sorted(root.rglob("*.proto"))
    services = [proto for proto in protos if proto.stem.endswith("_service")]
    with tempfile.TemporaryDirectory() as folder:
        for sources, plugins in (
            (protos, ("python", "mypy")),
            (services, ("grpc_python", "mypy_grpc")),
        ):
            arguments = [f"-I{root}", f"-I{files('grpc_tools') / '_proto'}"]
            arguments += [f"--{plugins[0]}_out={folder}", f"--{plugins[1]}_out=quiet:{folder}"]
            if sources and protoc.main(["protoc", *arguments, *map(str, sources)]):
                sys.exit("protoc failed.")
        made = Path(folder).rglob("*_pb2*")
        return {root / path.relative_to(folder): path.read_text("utf-8") for path in made}


def main() -> None:
    # protoc finds mypy-protobuf's plugins on the path.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    wanted = {path: text for root in ROOTS for path, text in generate(root).items()}
    present = {
        path: path.read_text("utf-8")
        for root in ROOTS
        for path in root.rglob("*_pb2*")
        if path.suffix in (".py", ".pyi")
    }
    stale = sorted(path for path in wanted | present if wanted.get(path) != present.get(path))
    if stale and "--check" in sys.argv:
        names = "\n".join(str(path.relative_to(REPOSITORY)) for path in stale)
        sys.exit(f"Generated code is stale. Run `make proto`.\n{names}")
    for path in stale:
        if path in wanted:
            path.write_text(wanted[path], "utf-8", newline="\n")
        else:
            path.unlink()


if __name__ == "__main__":
    main()
