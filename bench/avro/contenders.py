"""Builds each contender's driver, and returns the command that starts it in the workloads' folder.

A driver checks a round trip of every message, and then answers each line `WORKLOAD OPERATION
SECONDS` with the passes a second that it made over the workload's messages.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.avro.workloads import Workload, write_if_changed
from bench.programs import finish
from bench.report import TENET, progress
from tools.kafka import COPY_JARS

HERE = Path(__file__).parent.resolve()
WITH_GO = HERE.parents[1] / "tests/conformance/clients/go/with-go"
AVRO_CPP, AVRO_JAVA = "Avro C++", "Avro for Java"
Command = list[str | Path]


def _compile(program: Path, *flags: str | Path, inputs: Sequence[Path] = ()) -> Command:
    source = HERE / f"{program.stem}.cpp"
    newest = max(file.stat().st_mtime for file in (source, HERE / "driver.h", *inputs))
    if not program.exists() or program.stat().st_mtime < newest:
        progress(f"avro: compiling {source.name}")
        finish(["c++", "-std=c++17", "-O2", "-DNDEBUG", "-w", "-o", program, source, *flags])
    return [program]


def _list_workloads(path: Path, headers: dict[str, str], types: dict[str, str]) -> Path:
    includes = "".join(f'#include "{header}"\n' for header in headers.values())
    rows = " ".join(f'X("{name}", {name}::{type_})' for name, type_ in types.items())
    write_if_changed(path, f"#pragma once\n{includes}#define WORKLOADS(X) {rows}\n")
    return path


def tenet(folder: Path, workloads: Sequence[Workload]) -> Command:
    build = folder.parent
    finish(["cmake", "--build", build, "-t", "tenet_codegen_tool"])
    for w in workloads:
        finish([build / "tenet-codegen", folder, w.name, folder / f"{w.name}.avsc"])
    _list_workloads(
        folder / "tenet_workloads.h",
        {w.name: f"{w.name}.h" for w in workloads},
        {w.name: w.full_name.replace(".", "::") for w in workloads},
    )
    finish(["cmake", "--build", build, "-t", "avro_bench"])
    return [build / "avro_bench"]


def avro_cpp(folder: Path, workloads: Sequence[Workload]) -> Command:
    """From the installation at $AVRO_CPP_PREFIX, or else from conda-forge."""
    prefix = Path(os.environ.get("AVRO_CPP_PREFIX") or folder / "conda")
    from_conda = prefix.parent == folder
    if from_conda and not prefix.exists():
        finish(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "avrocpp"])
    for w in workloads:
        schema, header = folder / f"{w.name}.avsc", folder / f"{w.name}.hh"
        finish([prefix / "bin/avrogencpp", "-i", schema, "-o", header, "-n", w.name])
    listing = _list_workloads(
        folder / "avro_cpp_workloads.h",
        {w.name: f"{w.name}.hh" for w in workloads},
        {w.name: w.full_name.rpartition(".")[2] for w in workloads},
    )
    write_if_changed(stamp := folder / "avro_cpp_prefix", str(prefix))
    flags = [f"-I{folder}", f"-I{prefix}/include", f"{prefix}/lib/libavrocpp_s.a"]
    if from_conda and list(prefix.glob("conda-meta/avrocpp-1.8.*")):
        flags += ["-D_GLIBCXX_USE_CXX11_ABI=0", "-no-pie"]  # It predates GCC 5's strings.
    schemas = [folder / f"{w.name}.avsc" for w in workloads]
    return _compile(folder / "avro_cpp", *flags, inputs=[listing, stamp, *schemas])


def avro_c(folder: Path, workloads: Sequence[Workload]) -> Command:
    return [*_compile(folder / "avro_c", "-lavro"), *(w.name for w in workloads)]


def avro_java(folder: Path, workloads: Sequence[Workload]) -> Command:
    jars = folder / "jars"
    if not jars.exists():
        finish(["mvn", "-B", "-q", "-f", HERE / "pom.xml", COPY_JARS, f"-DoutputDirectory={jars}"])
    java: Command = ["java", "-XX:+UseSerialGC", "-Xms512m", "-cp", f"{jars}/*"]
    return [*java, HERE / "AvroJava.java", *(w.name for w in workloads)]


def hamba(folder: Path, workloads: Sequence[Workload]) -> Command:
    finish([WITH_GO, "go", "build", "-C", HERE / "go", "-buildvcs=false", "-o", folder / "hamba"])
    return [folder / "hamba", *(w.name for w in workloads)]


CONTENDERS: dict[str, Callable[[Path, Sequence[Workload]], Command]] = {
    TENET: tenet,
    AVRO_CPP: avro_cpp,
    "Avro C": avro_c,
    AVRO_JAVA: avro_java,
    "hamba/avro": hamba,
}
