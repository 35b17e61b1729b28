"""The tarball needs only the C library, and nothing of the place where it was built."""

import re
from pathlib import Path

import pytest
from e2e.commands import Tenet
from package.artifacts import ROOT, run

from tools.registry import Server

GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|resolv|rt))\.so.*")
SYSTEM_CAS = Path("/etc/ssl/certs/ca-certificates.crt")


@pytest.fixture(autouse=True)
def _bundled_program(tarball, use, monkeypatch):
    use(tarball)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)


def test_no_file_names_the_build_environment(tarball):
    environment = bytes(ROOT / ".conda")
    assert environment in (ROOT / ".conda/lib/libcrypto.so.3").read_bytes()
    files = [path for path in tarball.rglob("*") if path.is_file() and not path.is_symlink()]
    assert [path for path in files if environment in path.read_bytes()] == []


def test_a_node_loads_only_bundled_libraries_and_the_c_library(tarball, nodes):
    nodes.env["SASL_PATH"] = str(tarball / "lib/tenet/sasl2")
    maps = Path(f"/proc/{nodes.add().pid}/maps").read_text()
    loaded = {Path(path) for path in re.findall(r"(?m) (/.*\.so\S*)$", maps)}
    assert tarball / "lib/tenet/sasl2/libgssapiv2.so" in loaded
    foreign = {path.name for path in loaded if not path.is_relative_to(tarball)}
    assert [name for name in foreign if not GLIBC.fullmatch(name)] == []


def test_it_runs_on_glibc_2_34(tarball):
    symbols = run("readelf", "--version-info", tarball / "bin/tenet", *tarball.rglob("*.so*"))
    assert max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", symbols))) <= 34


def test_it_runs_through_a_link(tarball, tmp_path):
    (tmp_path / "tenet").symlink_to(tarball / "bin/tenet")
    version = tarball.name.split("-")[1]
    assert run(tmp_path / "tenet", "--version", env={}) == f"tenet {version}\n"


def traced(tarball, folder, *arguments):
    """What a failing command printed, and the calls in which it named a file."""
    calls = folder / "calls"
    command = ["strace", "-f", "-e", "trace=file", "-o", calls, tarball / "bin/tenet", *arguments]
    with pytest.raises(AssertionError) as failure:
        run(*command, timeout=60)
    return str(failure.value), calls.read_text()


def test_servers_are_verified_by_the_systems_cas(tarball, tmp_path):
    with Server(tmp_path / "data", ["--tls"]) as server:
        message, calls = traced(tarball, tmp_path, "info", "--url", server.url)
        assert "certificate" in message
        assert re.search(rf'open.*"{SYSTEM_CAS}".* = \d', calls)
        assert Tenet(server.url).json("schema", "list", "--ca-cert", server.ca) == []


def test_brokers_are_verified_by_the_systems_cas(tarball, tmp_path):
    with Server(tmp_path / "data", ["--tls"]) as impostor:
        flags = ["--kafka", impostor.url.removeprefix("https://"), "--kafka-start-timeout", "1"]
        flags += ["--kafka-property", "security.protocol=SSL", "--listen", "127.0.0.1:0"]
        _, calls = traced(tarball, tmp_path, "serve", "--data", tmp_path / "node", *flags)
    assert re.search(rf'open.*"{SYSTEM_CAS}".* = \d', calls)


def test_each_bundled_package_has_its_licence(tarball):
    folder = tarball / "share/doc/tenet/licenses"
    listed = set(re.findall(r"(?m)^(\S+) \d\S* \(", (folder / "README").read_text()))
    assert {"openssl", "librdkafka", "libstdcxx", "icu", "libabseil", "krb5"} < listed
    assert {name for name in listed if not any(folder.glob(f"{name}/*"))} == {"libsqlite"}
