from pathlib import Path

from pegboard.cli import home


def test_a_file_is_saved_once_its_reader_has_closed_it(tmp_path, monkeypatch):
    (path := tmp_path / "token.json").write_text("old")
    replace = Path.replace

    def replace_as_windows_does(draft, target):
        if not reader.closed:
            raise PermissionError
        return replace(draft, target)

    with path.open() as reader:
        monkeypatch.setattr(Path, "replace", replace_as_windows_does)
        monkeypatch.setattr(home.time, "sleep", lambda _: reader.close())
        home.write_privately(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]
