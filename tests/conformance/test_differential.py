"""The differential runner is quiet about equal registries, and only about those."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tools.differential.compare import first_difference
from tools.differential.deliberate import explanation
from tools.differential.exchange import Answer, Request

CHECKOUT = Path(__file__).parents[2]
REGISTER = Request("POST /subjects/{subject}/versions", {"subject": "a"})
STORED = {"id": 1, "guid": "g", "schema": '"int"', "ts": 1}


def compare_with(server, *options):
    command = [sys.executable, "-m", "tools.differential", server.url, *options]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=600)


def refusal(error_type):
    return Answer(409, {"error_code": 40901, "message": f"[{{errorType:'{error_type}'}}]"})


def test_two_tenets_do_not_differ(fresh_server):
    result = compare_with(fresh_server, "--steps", "3000", "--real-schemas")
    assert result.returncode == 0, result.stdout + result.stderr
    summary = re.fullmatch(r"(\d+) requests, 0 differences, 0 on purpose\n", result.stdout)
    assert summary, result.stdout
    assert int(summary[1]) > 3000


def test_another_default_level_is_reported(start_server):
    result = compare_with(start_server("--compatibility", "NONE"), "--steps", "500")
    assert result.returncode == 1, result.stdout + result.stderr
    assert "POST /subjects/{subject}/versions status: Tenet 40901 | other 200" in result.stdout


def test_a_registry_that_holds_subjects_is_left_alone(fresh_server):
    with fresh_server.client() as client:
        client.request("POST", "/subjects/a/versions", {"schema": '"int"'})
        result = compare_with(fresh_server)
        assert result.returncode == 2
        assert "has subjects" in result.stderr
        assert client.request("GET", "/subjects").json == ["a"]


@pytest.mark.parametrize("change", [{"id": 2}, {"guid": "h"}, {"schema": '"int" '}, {"new": 0}])
def test_a_changed_member_is_a_difference(change):
    difference = first_difference(REGISTER, Answer(200, STORED), Answer(200, STORED | change))
    assert difference.place == f"body.{next(iter(change))}"


def test_times_and_wording_are_not_differences():
    assert not first_difference(REGISTER, Answer(200, STORED), Answer(200, STORED | {"ts": 2}))
    assert not first_difference(REGISTER, refusal("A"), refusal("B"))


def test_deliberate_differences_excuse_nothing_else():
    accepted, broken = Answer(200, STORED), Answer(500, {"error_code": 500})
    assert explanation(REGISTER, refusal("DECIMAL_SCALE_CHANGED"), accepted)
    assert not explanation(REGISTER, refusal("TYPE_MISMATCH"), accepted)
    assert not explanation(REGISTER, accepted, refusal("DECIMAL_SCALE_CHANGED"))
    assert explanation(REGISTER, refusal("TYPE_MISMATCH"), broken)
    assert not explanation(REGISTER, broken, accepted)
