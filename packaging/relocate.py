"""Cuts a staged tarball loose from its conda environment: `relocate.py ENVIRONMENT STAGE`.

conda writes the environment's path into libraries, which look there for trusted CAs, settings and
plugins. On another machine anyone might own that path, so none of it may stay.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SYSTEM_CAS = b"/etc/ssl/certs/ca-certificates.crt"
# The system's CAs are trusted. Its plugins and openssl.cnf are for other builds of these libraries.
SYSTEM_PATHS = {
    b"/ssl/cacert.pem": SYSTEM_CAS,
    b"/ssl/cert.pem": SYSTEM_CAS,
    b"/ssl/certs": b"/etc/ssl/certs",
}
NOWHERE = b"/nonexistent"
# Their code is in the program itself, so no bundled file stands for them.
HEADERS_ONLY = {"cli11", "cpp-expected"}
PUBLIC_DOMAIN = {"libsqlite"}


def without_environment(library: bytes, environment: bytes) -> bytes:
    """Rewrites C strings in place. conda leaves zeros after each, as room for a longer path."""

    def rewritten(match: re.Match[bytes]) -> bytes:
        old = match[0].rstrip(b"\0")
        new = SYSTEM_PATHS.get(old.removeprefix(environment), old.replace(environment, NOWHERE))
        if len(new) >= len(match[0]):
            sys.exit(f"No room to replace {old!r} by {new!r}")
        return new.ljust(len(match[0]), b"\0")

    return re.sub(re.escape(environment) + rb"[^\0]*\0+", rewritten, library)


def license_texts(package: Any, environment: Path) -> dict[Path, Path]:
    """Each file by the name that it gets. Most are only in conda's cache of packages."""
    cached = Path(package["link"]["source"]) / "info/licenses"
    texts = {path.relative_to(cached): path for path in cached.rglob("*") if path.is_file()}
    for name in map(Path, package["files"]):
        if name.is_relative_to("share/licenses") or name.name == "LICENSES.txt":
            texts[Path(name.name)] = environment / name
    if not texts and package["name"] not in PUBLIC_DOMAIN:
        sys.exit(f"{cached} is missing. Delete {environment}, so that it is installed again.")
    return texts


def copy_licenses(environment: Path, libraries: list[Path], folder: Path) -> None:
    packages = [json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json")]
    bundled = {f"lib/{library.name}" for library in libraries}
    index = ["Tenet includes these conda-forge packages. Each folder here has one's licence.", ""]
    for package in sorted(packages, key=lambda package: package["name"]):
        name = package["name"]
        if name in HEADERS_ONLY or not bundled.isdisjoint(package["files"]):
            index.append(f"{name} {package['version']} ({package['build']}): {package['license']}")
            for target, text in license_texts(package, environment).items():
                (folder / name / target).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(text, folder / name / target)
        elif name.startswith("binutils_impl"):
            # GCC's libraries come with their exception to the GPL, but not with the GPL.
            shutil.copyfile(license_texts(package, environment)[Path("COPYING3")], folder / "GPL-3")
    (folder / "README").write_text("\n".join(index) + "\n")


def main(environment: Path, stage: Path) -> None:
    os.umask(0o022)
    libraries = [path for path in stage.glob("lib/**/*.so*") if not path.is_symlink()]
    for library in libraries:
        library.write_bytes(without_environment(library.read_bytes(), bytes(environment)))
    # conda's compiler adds the environment to every program's search path, unknown to CMake.
    subprocess.run(
        ["patchelf", "--set-rpath", "$ORIGIN/../lib/tenet", stage / "bin/tenet"], check=True
    )
    copy_licenses(environment, libraries, stage / "share/doc/tenet/licenses")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
