"""The packages, unpacked outside the checkout. That needs no root and changes nothing else."""

import pytest
from package.artifacts import artifact, run


@pytest.fixture(scope="session")
def deb(tmp_path_factory):
    """The root of a system that holds only the .deb, with its control files in DEBIAN/."""
    root = tmp_path_factory.mktemp("deb") / "root"
    run("dpkg-deb", "--raw-extract", artifact(".deb"), root)
    return root


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    """The tarball's one folder."""
    parent = tmp_path_factory.mktemp("tarball") / "my programs"
    parent.mkdir()
    run("tar", "-xpf", artifact(".tar.gz"), "-C", parent)
    (folder,) = parent.iterdir()
    return folder


@pytest.fixture
def use(monkeypatch):
    """Makes an unpacked package's program the one that tests run."""
    return lambda prefix: monkeypatch.setenv("TENET_BIN", str(prefix / "bin/tenet"))
