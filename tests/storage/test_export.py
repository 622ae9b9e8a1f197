import csv

import pandas as pd
import pytest

import balancer
from balancer import InputError
from tests.storage.commands import RUN, command, play
from tests.toy import SKIRMISH


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_csv_has_every_game(tmp_path, monkeypatch, capsys):
    for games in (100, 250):
        assert command(monkeypatch, capsys, *RUN, "--games", games, "--out", tmp_path, "--csv")[0] == 0
        expected = play(games).games
        assert pd.read_csv(tmp_path / "games.csv")[expected.columns].to_dict("list") == expected.to_dict("list")
    assert command(monkeypatch, capsys, "export", tmp_path, "--out", tmp_path / "again.csv")[0] == 0
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "games.csv").read_bytes()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_names_stay_text(tmp_path, name):
    text = SKIRMISH.read_text().replace('"red"', f"'{name}'").replace("sides.red", f"sides.'{name}'")
    (tmp_path / "named.toml").write_text(text.replace('"red victory"', f"'{name} wins'"))
    play(50, tmp_path / "named.toml").to_csv(tmp_path / "games.csv")
    header, *rows = cells(tmp_path / "games.csv")
    assert {(row[1], row[2]) for row in rows} == {(f"'{name}", f"'{name} wins"), ("blue", "blue victory")}
    assert f"'{name}_points" in header
    assert not any(cell.startswith(name) for cell in header)


def test_commas_quotes_and_accents_survive(tmp_path):
    level = 'Überlegen, "klar"\nund deutlich'
    play(50, balancer.load(SKIRMISH, {"victory.1.level": level})).to_csv(tmp_path / "games.csv")
    assert {row[2] for row in cells(tmp_path / "games.csv")[1:]} == {level, "blue victory"}
    assert (tmp_path / "games.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("there", ["the user's own", "more games", "annotated"])
def test_a_file_is_replaced_only_if_nothing_is_lost(tmp_path, there):
    path = tmp_path / "games.csv"
    play(80 if there == "more games" else 20).to_csv(path)
    before = {"the user's own": b"a,b\n", "more games": path.read_bytes(), "annotated": path.read_bytes() + b"note\n"}
    path.write_bytes(before[there])
    with pytest.raises(InputError, match="holds something else"):
        play(50).to_csv(path)
    assert path.read_bytes() == before[there]
    play(50).to_csv(path, overwrite=True)
    assert len(cells(path)) == 51


def test_csv_needs_a_folder(monkeypatch, capsys):
    status, _, err = command(monkeypatch, capsys, *RUN, "--csv")
    assert status == 2
    assert "--out DIR" in err
