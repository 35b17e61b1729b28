"""Run clang-tidy on the units of a finished build: tidy.py BUILD_DIR [PART_OF_A_PATH...]

A unit that passed is not checked again until a project file in it, its flags or the checks
change. Those verdicts are kept in the user's cache folder.
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG_TIDY = os.environ.get("CLANG_TIDY", "clang-tidy-19")
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tenet" / "tidy"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def project_inputs(build: Path) -> dict[str, list[Path]]:
    """The project files behind each object file, as the compiler reported them."""
    inputs = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        heading, *lines = block.splitlines()
        paths = (Path(os.path.normpath(build / line.strip())) for line in lines)
        inputs[heading.split(": #deps")[0]] = sorted({p for p in paths if p.is_relative_to(ROOT)})
    return inputs


def check(entry: dict[str, str], inputs: dict[str, list[Path]], build: Path, setup: str) -> bool:
    words = entry["command"].split()
    object_file = words[words.index("-o") + 1]
    if not inputs.get(object_file):
        print(f"{entry['file']}: build it before linting it")
        return False
    digest = hashlib.sha256((setup + entry["command"].replace(str(ROOT), "")).encode())
    for path in inputs[object_file]:
        digest.update(hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    # GCC judges warnings. Clang knows other ones, and finds deprecated calls inside libstdc++.
    unwanted = ["unknown-warning-option", "deprecated-declarations", "shadow"]
    flags = ["--quiet", *(f"--extra-arg=-Wno-{warning}" for warning in unwanted)]
    run = subprocess.run(
        [CLANG_TIDY, "-p", build, *flags, entry["file"]], capture_output=True, text=True
    )
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
        return False
    stamp.touch()
    return True


def holds_our_code(unit: Path, build: Path) -> bool:
    return unit.parent.name == "Unity" or not unit.is_relative_to(build)


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    parts = sys.argv[2:] or [""]
    commands = json.loads((build / "compile_commands.json").read_text())
    ours = [entry for entry in commands if holds_our_code(Path(entry["file"]), build)]
    entries = [entry for entry in ours if any(part in entry["file"] for part in parts)]
    inputs = project_inputs(build)
    setup = output_of(CLANG_TIDY, "--version") + (ROOT / ".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(lambda entry: check(entry, inputs, build, setup), entries))
    print(f"clang-tidy: {verdicts.count(True)} of {len(verdicts)} units clean")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
