import shlex
import subprocess
import sys

import grpc
import pytest
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.message_factory import GetMessages
from grpc_tools import protoc

from pegboard.cli.commands.proto import Target, proto
from pegboard.cli.errors import Mistake
from pegboard.v1.error_pb2 import ERROR_REASON_TOKEN_MISSING
from tests.processes import REPOSITORY, clean_environment, program

OURS = sorted((REPOSITORY / "proto" / "pegboard" / "v1").glob("*.proto"))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """What the command wrote, as protoc reads it with no other folder to look in."""
    folder = tmp_path_factory.mktemp("protos") / "new" / "folder"
    subprocess.run([program("pegboard"), "proto", folder], check=True, env=clean_environment())
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*.proto")]
    output = [f"--descriptor_set_out={folder / 'set'}", "--include_imports"]
    assert protoc.main(["protoc", f"-I{folder}", *output, *names]) == 0
    files = FileDescriptorSet.FromString((folder / "set").read_bytes()).file
    return {file.name: file for file in files}


@pytest.mark.parametrize("path", OURS, ids=lambda path: path.name)
def test_every_file_has_the_go_java_and_csharp_options(written, path):
    options = written[f"pegboard/v1/{path.name}"].options
    assert {option.name: value for option, value in options.ListFields()} == {
        "csharp_namespace": "Pegboard.V1",
        "go_package": "pegboard/v1;pegboardv1",
        "java_multiple_files": True,
        "java_outer_classname": f"{path.stem.title().replace('_', '')}Proto",
        "java_package": "pegboard.v1",
    }


def test_the_imports_are_written_out_as_protobuf_has_them(written):
    imports = [file for file in written.values() if file.package == "google.protobuf"]
    assert imports
    for file in imports:
        true = descriptor_pool.Default().FindFileByName(file.name).serialized_pb
        assert file == FileDescriptorProto.FromString(true)


def test_they_are_enough_to_read_why_a_call_failed(written, server_address):
    types = GetMessages(written.values(), descriptor_pool.DescriptorPool())
    with grpc.insecure_channel(server_address) as channel, pytest.raises(grpc.RpcError) as failure:
        channel.unary_unary("/pegboard.v1.MatchService/CreateMatch")(b"", timeout=60)
    trailer = dict(failure.value.trailing_metadata())["grpc-status-details-bin"]
    info, error = (
        types[detail.type_url.rpartition("/")[2]].FromString(detail.value)
        for detail in types["google.rpc.Status"].FromString(trailer).details
    )
    assert info.reason == "TOKEN_MISSING"
    assert error.reason == ERROR_REASON_TOKEN_MISSING


def instructions(folder, *options):
    command = [program("pegboard"), "proto", folder, *options]
    return subprocess.check_output(command, env=clean_environment(), text=True)


def test_a_listed_language_gets_its_own_plugins(tmp_path):
    assert "With protoc and grpc_ruby_plugin on your path" in instructions(tmp_path, "--for=Ruby")
    assert "protoc_builtin: ruby" in (tmp_path / "buf.gen.yaml").read_text()


def test_any_other_language_gets_a_protoc_command_that_works(tmp_path):
    proto(tmp_path, Target.GO)
    printed = instructions(tmp_path, "--for", "elixir")
    assert "protoc-gen-go" not in printed
    assert not (tmp_path / "buf.gen.yaml").exists()

    [command] = [line for line in printed.splitlines() if "--NAME_out" in line]
    compiler = f"{shlex.quote(sys.executable)} -m grpc_tools.protoc"
    command = command.replace("NAME", "python").replace("protoc", compiler)
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / "gen/pegboard/v1/play_service_pb2.py").exists()
    assert (tmp_path / "gen/google/rpc/status_pb2.py").exists()


def test_a_template_is_replaced_unless_its_user_has_changed_it(tmp_path):
    template = tmp_path / "buf.gen.yaml"
    proto(tmp_path)
    proto(tmp_path, Target.JAVA)
    assert "protoc-gen-grpc-java" in template.read_text()

    template.write_text("mine")
    proto(tmp_path)
    assert template.read_text() == "mine"
    with pytest.raises(Mistake, match="is a file"):
        proto(template)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "service", "status"),
    [
        (Target.CPP, "play_service.grpc.pb.h", "status.pb.h"),
        (Target.GO, "play_service_grpc.pb.go", None),
        (Target.PHP, "PlayServiceClient.php", "Status.php"),
        (Target.PYTHON, "play_service_pb2_grpc.py", "status_pb2.py"),
        (Target.RUBY, "play_service_services_pb.rb", None),
        (Target.TYPESCRIPT, "play_service_pb.ts", "status_pb.ts"),
    ],
)
def test_buf_generates_from_them_with_no_flags(tmp_path, monkeypatch, target, service, status):
    for folder in (REPOSITORY / "node_modules" / ".bin", REPOSITORY / ".tools" / "bin"):
        monkeypatch.setenv("PATH", str(folder), prepend=":")
    proto(tmp_path, target)
    subprocess.run([program("buf"), "generate"], cwd=tmp_path, check=True)
    generated = tmp_path / "gen"
    assert list(generated.rglob(service))
    if status:
        assert list(generated.rglob(status))
    else:  # its gRPC library has google/rpc
        assert [path.name for path in generated.iterdir()] == ["pegboard"]
