"""A store of each released format opens whole. `answers.json` is what its own release answered."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from e2e.api import Api
from e2e.schemas import revision

from tools.registry import Server, StartError

FIXTURES = sorted((Path(__file__).parent.parent / "fixtures").glob("store-format-*"))


def copy_of(fixture, folder):
    folder.mkdir()
    shutil.copy(fixture / "tenet.db", folder)
    return folder


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_it_gives_the_same_answers_and_takes_new_writes(fixture, tmp_path):
    answers = json.loads((fixture / "answers.json").read_text())
    with Server(copy_of(fixture, tmp_path / "data")) as server:
        for _ in range(2):
            with Api(server.url) as api:
                assert {path: api.get(path) for path in answers} == answers
            server.restart()
        with Api(server.url) as api:
            highest = answers["/schemas/ids/1?fetchMaxId=true"]["maxId"]
            assert api.register("new", revision(9))["id"] == highest + 1
            [entry] = api.get("/tenet/v1/audit?subject=new")["entries"]
            assert (entry["action"], entry["id"]) == ("register", highest + 1)


def test_a_damaged_old_store_is_not_upgraded(tmp_path):
    file = copy_of(FIXTURES[0], tmp_path / "data") / "tenet.db"
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DELETE FROM schemas WHERE id = 2")
    before = file.read_bytes()
    with pytest.raises(StartError, match="unknown ID 2"), Server(file.parent):
        pass
    assert file.read_bytes() == before
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
