import ntpath
import os

import pytest

from balancer.scenario.files import drafted, seen_from, write_whole


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_whole(tmp_path / "notes.txt", "é\n")
    with pytest.raises(KeyboardInterrupt), drafted(tmp_path / "notes.txt") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"\xc3\xa9\n"]


def test_a_path_is_relative_unless_it_is_on_another_drive(tmp_path, monkeypatch):
    folder, path = tmp_path / "variants", tmp_path / "maps/hill.toml"
    assert seen_from(folder, path) == "../maps/hill.toml"
    on_windows = ntpath.relpath
    monkeypatch.setattr(os.path, "relpath", lambda *_: on_windows(r"D:\maps\hill.toml", r"C:\variants"))
    assert seen_from(folder, path) == path.resolve().as_posix()
