"""`pegboard proto`"""

from collections.abc import Iterator
from enum import StrEnum, auto
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

from pegboard.cli.errors import Mistake
from pegboard.cli.output import say_unbroken


class Target(StrEnum):
    GO = auto()
    TYPESCRIPT = auto()
    PYTHON = auto()
    JAVA = auto()
    CSHARP = auto()


_PLUGINS = {
    Target.GO: ("protoc-gen-go", "protoc-gen-go-grpc"),
    Target.TYPESCRIPT: ("protoc-gen-es",),
    Target.PYTHON: ("protoc", "grpc_python_plugin"),
    Target.JAVA: ("protoc", "protoc-gen-grpc-java"),
    Target.CSHARP: ("protoc", "grpc_csharp_plugin"),
}


def proto(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")],
    target: Annotated[
        Target, typer.Option("--for", help="What `buf.gen.yaml` should generate.")
    ] = Target.GO,
) -> None:
    """Write out this version's .proto files, to generate a client in any language."""
    if folder.exists() and not folder.is_dir():
        raise Mistake(f"{folder} is a file. Name a folder, which need not exist yet.")
    protos = dict(_protos())
    for name, text in protos.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    say_unbroken(f"Wrote {len(protos)} .proto files to {folder}.")

    template, text = folder / "buf.gen.yaml", _template(target)
    if template.exists() and template.read_text("utf-8", "replace") not in map(_template, Target):
        say_unbroken(f"Kept your own {template}. Delete it to get a new one.")
        return
    template.write_text(text, "utf-8")
    plugins = " and ".join(_PLUGINS[target])
    say_unbroken(f"With {plugins} on your path, run `buf generate` there. The code goes to gen/.")


def _protos() -> Iterator[tuple[str, str]]:
    """Ours, and those that they import."""
    for file in files("pegboard.v1").iterdir():
        if file.name.endswith(".proto"):
            yield f"pegboard/v1/{file.name}", file.read_text("utf-8")
            module = import_module(f"pegboard.v1.{file.name.removesuffix('.proto')}_pb2")
            for imported in module.DESCRIPTOR.dependencies:
                if imported.package != module.DESCRIPTOR.package:
                    yield imported.name, _written_out(imported)


def _written_out(descriptor: FileDescriptor) -> str:
    """A well-known type such as Timestamp, of which protobuf's package has only the descriptor."""
    file = FileDescriptorProto.FromString(descriptor.serialized_pb)
    lines = [f'syntax = "{file.syntax}";', "", f"package {file.package};", ""]
    for option, value in file.options.ListFields():
        literal = f'"{value}"' if isinstance(value, str) else str(value).lower()
        lines.append(f"option {option.name} = {literal};")
    for message in file.message_type:
        lines += ["", f"message {message.name} {{"]
        for field in message.field:
            kind = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
            lines.append(f"  {kind} {field.name} = {field.number};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _template(target: Target) -> str:
    # Every language's own library has code for the imports already.
    lines = ["version: v2", "inputs:", "  - directory: .", "    paths: [pegboard]", "plugins:"]
    for plugin in _PLUGINS[target]:
        source = f"protoc_builtin: {target}" if plugin == "protoc" else f"local: {plugin}"
        lines += [f"  - {source}", "    out: gen"]
    if target is Target.TYPESCRIPT:
        lines.append("    opt: [target=ts, import_extension=js]")
    return "\n".join(lines) + "\n"
