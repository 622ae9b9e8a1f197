import errno
import json
import os
import pickle
import shutil

import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

import balancer
from balancer import InputError
from balancer.simulate import manifest, recording
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.studies import running
from tests.storage.commands import RUN, command, figures, files_in, play
from tests.toy import SKIRMISH

GRID = 'grid = """\n   1 2 3\n1  . . .\n2  . R .\n3  . . .\n4  . . .\n"""\nlines.roads = [["0101", "0102"]]\n'


@pytest.fixture(autouse=True)
def small_files(monkeypatch):
    monkeypatch.setattr(recording, "PART_BYTES", 4000)


@pytest.fixture
def stored(tmp_path):
    play(500, out=tmp_path / "run")
    return tmp_path / "run"


def own_scenario(folder, text=""):
    folder.mkdir(exist_ok=True)
    (folder / "field.toml").write_text(GRID)
    (folder / "mine.toml").write_text(f"extends = '{SKIRMISH}'\nmap = 'field.toml'\n{text}", encoding="utf-8")
    return folder / "mine.toml"


def test_a_stored_run_is_the_run(tmp_path):
    plain, written, read = play(500), play(500, out=tmp_path, jobs=2), balancer.read(tmp_path)
    assert read.to_dict() == written.to_dict()
    assert figures(read) == figures(plain)
    assert read.games.equals(plain.games)
    assert written.games.equals(plain.games)
    assert read.scenario.fingerprint == plain.scenario.fingerprint
    assert str(read) == str(written)


def test_pandas_alone_reads_the_games(stored):
    table, games = pd.read_parquet(stored / "games"), play(500).games
    assert len(list((stored / "games").iterdir())) > 2
    assert table[games.columns].to_dict("list") == games.to_dict("list")
    assert (table["blue.gunner.destroyed"] + table["blue.sniper.destroyed"]).tolist() == games.blue_destroyed.tolist()


@hypothesis.settings(max_examples=10)
@hypothesis.given(st.lists(st.integers(1, 300), min_size=2, max_size=4))
def test_any_series_of_requests_gives_the_rows_of_unbroken_runs(tmp_path_factory, requests):
    folder = tmp_path_factory.mktemp("run")
    for games in requests:
        results = play(games, out=folder)
        assert figures(results) == figures(play(games))
        assert results.games.game.tolist() == list(range(games))
    assert figures(balancer.read(folder)) == figures(play(max(requests)))


def test_stored_games_are_not_played_again(stored):
    before = files_in(stored / "games")
    play(700, out=stored)
    assert before.items() < files_in(stored / "games").items()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": 1}, r"another seed \(--seed 0\)"),
        ({"skill": {"red": "regular", "blue": "novice"}}, "--skill blue=regular"),
        ({"forbid": {"red": "moving"}}, "red was denied no tactic"),
        ({"changes": {"sides.red.forces.gunner": 5}}, "sides.red.forces.gunner was 4 and is now 5"),
        ({"changes": {"map": "duel/generated-2"}}, "its map was different"),
    ],
)
def test_other_games_are_never_mixed_in(stored, options, cause):
    before, options = files_in(stored), dict(options)
    with pytest.raises(InputError, match=cause):
        play(600, balancer.load(SKIRMISH, options.pop("changes", {})), out=stored, **options)
    assert files_in(stored) == before


def test_after_the_rules_change_a_run_opens_but_is_not_extended(stored, monkeypatch):
    assert balancer.read(stored).replayable
    monkeypatch.setattr(manifest, "rules_digest", lambda game: "edited")
    with pytest.raises(InputError, match="other rules"):
        play(600, out=stored)
    assert figures(balancer.read(stored)) == figures(play(500))
    assert not balancer.read(stored).replayable


def test_a_resumed_run_keeps_its_players(tmp_path, monkeypatch):
    rash, timid = Plan({"danger": 0}, chance=0.5), Plan({"danger": 150}, {"sniper": 10})
    lineup = [(Player(plans=(rash, timid)), Player()), (Player(), Player(plans=(timid,)))]
    with monkeypatch.context() as earlier:
        earlier.setattr(running, "lineup_for", lambda *_, **__: lineup)
        play(101, out=tmp_path)
        unbroken = play(400)
    assert figures(play(400, out=tmp_path)) == figures(unbroken)
    assert unbroken.digest != play(400).digest


def test_a_new_title_or_band_is_the_same_run(stored):
    play(600, balancer.load(SKIRMISH, {"title": "Renamed", "band": [20, 80]}), out=stored)
    read = balancer.read(stored)
    assert (read.scenario.spec.title, read.verdict.word, read.digest) == ("Renamed", "balanced", play(600).digest)


def test_a_run_opens_and_plays_without_its_files(tmp_path):
    scenario = balancer.load(own_scenario(tmp_path / "design"), {"sides.red.forces.gunner": np.int64(3)})
    before = play(200, scenario, out=tmp_path / "run")
    varied = play(50, balancer.load(scenario, {"units.gunner.attack": 1}))
    expected = figures(before), before.games
    shutil.rmtree(tmp_path / "design")
    read = balancer.read((tmp_path / "run").rename(tmp_path / "moved [é]"))
    assert figures(read) == expected[0]
    assert read.games.equals(expected[1])
    assert play(200, read.scenario).digest == before.digest
    assert play(50, balancer.load(read.scenario, {"units.gunner.attack": 1})).digest == varied.digest


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"sides.red.forces.gunner": 0, "sides.blue.forces.gunner": 0, "sides.blue.budget": 0}, id="empty"),
        pytest.param({"cap": 5, "units.gunner.value": 0.07}, id="unfinished games and odd points"),
        pytest.param(
            {"cap": 30, "turns": 6, "victory.1.level": "draw", "victory.1.winner": "draw"}, id="two levels of one name"
        ),
    ],
)
def test_odd_scenarios_survive_storage(tmp_path, changes):
    scenario = balancer.load(SKIRMISH, changes)
    play(200, scenario, out=tmp_path)
    assert figures(balancer.read(tmp_path)) == figures(play(200, scenario))


@pytest.mark.parametrize("name", ["manifest.json", "games", "games/notes.txt"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"mine": true}')
    before = sorted(tmp_path.rglob("*")), files_in(tmp_path)
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="folder"):
            play(10, out=out)
    assert (sorted(tmp_path.rglob("*")), files_in(tmp_path)) == before


@pytest.mark.parametrize("harm", ["cut short", "emptied", "altered", "missing", "from another run"])
def test_a_bad_file_is_named_and_its_remedy_works(stored, tmp_path, harm):
    paths = sorted((stored / "games").iterdir())
    contents = paths[1].read_bytes()
    if harm == "missing":
        paths.pop(1).unlink()
    elif harm == "from another run":
        play(10, seed=1, out=tmp_path / "other")
        shutil.copy(next((tmp_path / "other/games").iterdir()), paths[1])
    else:
        altered = contents[:200] + bytes(600) + contents[800:]
        paths[1].write_bytes({"cut short": contents[:-50], "emptied": b"", "altered": altered}[harm])
    for attempt in (lambda: balancer.read(stored), lambda: play(500, out=stored)):
        with pytest.raises(InputError, match=f"{paths[1].name}: .* Move it and the files after it"):
            attempt()
    for path in paths[1:]:
        path.unlink()
    assert play(500, out=stored).digest == play(500).digest


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"seed": 0', '"seed": 1', "was edited"), ('"format": 1', '"format": 2', "newer balancer"), ("{", "", "damaged")],
)
def test_a_changed_manifest_is_refused(stored, old, new, cause):
    path = stored / "manifest.json"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        balancer.read(stored)


def test_a_manifest_survives_another_systems_line_ends(stored):
    path = stored / "manifest.json"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert balancer.read(path).count == 500


@pytest.mark.parametrize("writes", [0, 1, 3])
def test_a_full_disk_leaves_a_run_that_resumes(tmp_path, monkeypatch, capsys, writes):
    room = iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 20)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        status, out, err = command(monkeypatch, capsys, *RUN, "--games", 900, "--out", tmp_path)
    assert (status, out) == (2, "")
    assert "No space left on device" in err
    assert len(files_in(tmp_path)) == writes
    if writes:
        read = balancer.read(tmp_path)
        assert f"It holds {read.count} games" in err
        assert read.interrupted
        assert len(read.games) == read.to_dict()["games"] == read.count
        assert (read.count > 0) == (writes > 1)
        assert f"Interrupted after {read.count} games" in str(read)
    assert figures(play(900, out=tmp_path)) == figures(play(900))


def test_several_scenarios_get_a_folder_each(tmp_path, monkeypatch, capsys):
    others = own_scenario(tmp_path / "a"), own_scenario(tmp_path / "b", "first = 'blue'")
    out = tmp_path / "out"
    for games in (50, 80):
        status, printed, _ = command(monkeypatch, capsys, *RUN, *others, "--games", games, "--out", out)
        read = [balancer.read(out / name).to_dict() for name in ("skirmish", "mine", "mine-2")]
        assert status == 0
        assert read == [json.loads(line) for line in printed.splitlines()]
        assert [run["games"] for run in read] == [games] * 3
    with pytest.raises(InputError, match="holds 3 runs"):
        balancer.read(out)
    command(monkeypatch, capsys, *RUN, "--games", 90, "--out", out)
    assert balancer.read(out / "skirmish").count == 90


def test_reading_what_is_no_run(tmp_path):
    for path in (tmp_path, tmp_path / "absent", SKIRMISH):
        with pytest.raises(InputError, match="no stored run"):
            balancer.read(path)


@pytest.mark.parametrize("name", [entry["name"] for entry in balancer.list_scenarios()])
def test_every_shipped_scenario_survives_a_manifest_and_a_journey(tmp_path, name):
    scenario = balancer.load(name)
    written = manifest.Manifest.of(tmp_path, Match(scenario, [(Player(), Player())]), 1)
    (tmp_path / "manifest.json").write_text(written.text(), encoding="utf-8")
    for copy in (manifest.Manifest.read(tmp_path).match().scenario, pickle.loads(pickle.dumps(scenario))):
        assert copy.spec == scenario.spec
        assert copy.board.contents() == scenario.board.contents()
        assert balancer.load(copy, {"title": "Again"}).fingerprint == copy.fingerprint == scenario.fingerprint
