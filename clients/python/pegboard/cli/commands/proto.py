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
    CPP = auto()
    CSHARP = auto()
    GO = auto()
    JAVA = auto()
    KOTLIN = auto()
    OBJC = auto()
    PHP = auto()
    PYTHON = auto()
    RUBY = auto()
    TYPESCRIPT = auto()
    OTHER = auto()


# A `Target` stands for the generator that is built into protoc, and a string for a program.
_PLUGINS: dict[Target, tuple[Target | str, ...]] = {
    Target.CPP: (Target.CPP, "grpc_cpp_plugin"),
    Target.CSHARP: (Target.CSHARP, "grpc_csharp_plugin"),
    Target.GO: ("protoc-gen-go", "protoc-gen-go-grpc"),
    Target.JAVA: (Target.JAVA, "protoc-gen-grpc-java"),
    Target.KOTLIN: (Target.JAVA, Target.KOTLIN, "protoc-gen-grpc-java"),
    Target.OBJC: (Target.OBJC, "grpc_objective_c_plugin"),
    Target.PHP: (Target.PHP, "grpc_php_plugin"),
    Target.PYTHON: (Target.PYTHON, "grpc_python_plugin"),
    Target.RUBY: (Target.RUBY, "grpc_ruby_plugin"),
    Target.TYPESCRIPT: ("protoc-gen-es",),
}
_LANGUAGES = ", ".join(_PLUGINS)
_SPELLINGS = {target.value: target for target in Target} | {
    "c++": Target.CPP,
    "c#": Target.CSHARP,
    "golang": Target.GO,
    "objective-c": Target.OBJC,
}
# Their gRPC libraries come with code for google/rpc, which a second copy would clash with.
_HAVE_GOOGLE_RPC = {Target.GO, Target.JAVA, Target.KOTLIN, Target.RUBY}


def _target_named(name: str) -> Target:
    return _SPELLINGS.get(name.lower(), Target.OTHER)


def proto(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder to write the files into.")
    ],
    target: Annotated[
        Target,
        typer.Option(
            "--for",
            metavar="LANGUAGE",
            parser=_target_named,
            help=f"Your client's language. For {_LANGUAGES}, a `buf.gen.yaml` is written too. "
            "For any other, you get general instructions.",
        ),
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

    template = folder / "buf.gen.yaml"
    if template.exists() and template.read_text("utf-8", "replace") in map(_template, _PLUGINS):
        template.unlink()  # It may be for another language.
    if target is Target.OTHER:
        _explain_any_generator()
    elif template.exists():
        say_unbroken(f"Kept your own {template}. Delete it to get a new one.")
    else:
        template.write_text(_template(target), "utf-8")
        _explain_buf(target)
    say_unbroken(
        "A failed call has a google.rpc.Status in its trailer grpc-status-details-bin. "
        "pegboard/v1/error.proto says how to read it, and what to send next."
    )


def _explain_buf(target: Target) -> None:
    programs = ("protoc" if isinstance(each, Target) else each for each in _PLUGINS[target])
    say_unbroken(f"Wrote a buf.gen.yaml for {target}. For another language, use --for LANGUAGE.")
    say_unbroken(
        f"With {' and '.join(dict.fromkeys(programs))} on your path, run `buf generate` there. "
        "The code goes to gen/."
    )


def _explain_any_generator() -> None:
    say_unbroken(f"Pegboard has a buf.gen.yaml only for {_LANGUAGES}.")
    say_unbroken(
        "Give your language's gRPC generator that folder as its import path, and the files in "
        "pegboard/v1 and google/rpc. If it is a plugin called protoc-gen-NAME, run this there:"
    )
    say_unbroken("  mkdir gen && protoc -I. --NAME_out=gen pegboard/v1/*.proto google/rpc/*.proto")


def _protos() -> Iterator[tuple[str, str]]:
    """Ours, the two that a failed call's details need, and all that those import."""
    ours = [file.name for file in files("pegboard.v1").iterdir() if file.name.endswith(".proto")]
    sources = {"pegboard.v1": ours, "google.rpc": ["status.proto", "error_details.proto"]}
    for package, names in sources.items():
        for name in names:
            descriptor = import_module(f"{package}.{name.removesuffix('.proto')}_pb2").DESCRIPTOR
            yield descriptor.name, files(package).joinpath(name).read_text("utf-8")
            for imported in descriptor.dependencies:
                if imported.package != package:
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
    # Every language's protobuf library has code for google/protobuf already.
    paths = "pegboard" if target in _HAVE_GOOGLE_RPC else "pegboard, google/rpc"
    lines = ["version: v2", "inputs:", "  - directory: .", f"    paths: [{paths}]", "plugins:"]
    for plugin in _PLUGINS[target]:
        source = "protoc_builtin" if isinstance(plugin, Target) else "local"
        lines += [f"  - {source}: {plugin}", "    out: gen"]
    if target is Target.TYPESCRIPT:
        lines.append("    opt: [target=ts, import_extension=js]")
    return "\n".join(lines) + "\n"
