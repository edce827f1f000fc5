import subprocess

import pytest
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from grpc_tools import protoc

from pegboard.cli.commands.proto import Target, proto
from pegboard.cli.errors import Mistake
from tests.processes import REPOSITORY, clean_environment, program

OURS = sorted((REPOSITORY / "proto" / "pegboard" / "v1").glob("*.proto"))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """What the command wrote, as protoc reads it with no other folder to look in."""
    folder = tmp_path_factory.mktemp("protos") / "new" / "folder"
    subprocess.run([program("pegboard"), "proto", folder], check=True, env=clean_environment())
    names = [f"pegboard/v1/{path.name}" for path in OURS]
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
    imports = [file for file in written.values() if file.package != "pegboard.v1"]
    assert imports
    for file in imports:
        true = descriptor_pool.Default().FindFileByName(file.name).serialized_pb
        assert file == FileDescriptorProto.FromString(true)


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
    ("target", "made"),
    [(Target.GO, "play_service_grpc.pb.go"), (Target.TYPESCRIPT, "play_service_pb.ts")],
)
def test_buf_generates_from_them_with_no_flags(tmp_path, monkeypatch, target, made):
    for folder in (REPOSITORY / "node_modules" / ".bin", REPOSITORY / ".tools" / "bin"):
        monkeypatch.setenv("PATH", str(folder), prepend=":")
    proto(tmp_path, target)
    subprocess.run([program("buf"), "generate"], cwd=tmp_path, check=True)
    assert [path.name for path in (tmp_path / "gen").iterdir()] == ["pegboard"]
    assert (tmp_path / "gen" / "pegboard" / "v1" / made).exists()
