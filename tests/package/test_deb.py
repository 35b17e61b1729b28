"""The .deb's dependencies, service and settings."""

import configparser
import re
import shlex
import tomllib

import pytest
from e2e.api import Api
from e2e.commands import Tenet
from e2e.schemas import GATE
from package.artifacts import artifact, run

from tools.registry import Server

UNIT = "usr/lib/systemd/system/tenet.service"
SETTINGS = "etc/tenet/tenet.toml"


@pytest.fixture
def service(deb):
    unit = configparser.ConfigParser()
    unit.read(deb / UNIT)
    return unit["Service"]


def test_it_depends_on_the_package_of_each_library_that_the_programs_need(deb):
    depends = run("dpkg-deb", "--field", artifact(".deb"), "Depends")
    names = {entry.split()[0] for entry in re.split("[,|]", depends)}
    programs = run("readelf", "--dynamic", *(deb / "usr/bin").iterdir())
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", programs))
    assert "librdkafka.so.1" in needed
    assert "PATH" not in programs
    # A name may be one that another package provides.
    installed = run(
        "dpkg-query", "--show", "--showformat=${binary:Package} ${Package} ${Provides}\n"
    )
    rows = [line.replace(",", " ").split() for line in installed.splitlines()]
    packages = [row[0] for row in rows if names.intersection(row)]
    owned = {path.rpartition("/")[2] for path in run("dpkg-query", "-L", *packages).split()}
    assert needed <= owned


def test_systemd_takes_the_unit_and_finds_it_confined(deb, tmp_path):
    unit = tmp_path / "tenet.service"
    unit.write_text((deb / UNIT).read_text().replace("ExecStart=", f"ExecStart={deb}"))
    # With this option, a line that systemd would ignore is a failure.
    run("systemd-analyze", "verify", "--man=no", "--recursive-errors=no", unit)
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_the_units_command_serves_from_its_state_folder(deb, service, use, tmp_path):
    use(deb / "usr")
    state = f"/var/lib/{service['StateDirectory']}"
    here = {state: tmp_path, f"/{SETTINGS}": deb / SETTINGS}
    program, command, *flags = shlex.split(service["ExecStart"])
    assert (program, command) == ("/usr/bin/tenet", "serve")
    with Server(None, [str(here.get(flag, flag)) for flag in flags]) as server:
        with Api(server.url) as api:
            assert api.register("gates-value", GATE)["id"] == 1
        assert list(tmp_path.iterdir())


def test_the_settings_are_safe_and_survive_an_upgrade(deb):
    assert tomllib.loads((deb / SETTINGS).read_text()) == {"listen": "127.0.0.1:8081"}
    assert (deb / "DEBIAN/conffiles").read_text().split() == [f"/{SETTINGS}"]


def test_each_suggested_setting_exists(deb, use):
    use(deb / "usr")
    suggested = tomllib.loads(re.sub(r"(?m)^#(?=\w)", "", (deb / SETTINGS).read_text()))
    known = re.findall(r"(?m)^ +--(\S+)", Tenet().text("serve", "--help"))
    assert {"auth"} < suggested.keys() <= set(known)


def test_dpkg_does_not_own_the_data_and_so_cannot_remove_it(deb):
    assert {path.name for path in deb.iterdir()} == {"DEBIAN", "etc", "usr"}
