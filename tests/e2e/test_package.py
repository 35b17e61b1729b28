"""The installed CMake package, used as an application would use it."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tools.registry import program

ROOT = Path(__file__).parents[2]
BUILD = program().parent
AVRO_PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)
find_package(tenet 0.1 REQUIRED COMPONENTS %s)
add_executable(app app.cpp)
target_link_libraries(app PRIVATE tenet::avro)
"""
AVRO_PROGRAM = """
#include <tenet/serde/avro.h>
#include <tenet/serde/provider.h>
#include <iostream>
int main() {
  const tenet::serde::Setup setup{.provider = tenet::serde::memory_provider().value()};
  std::string out;
  std::cout << **tenet::serde::AvroSerializer::create(setup)->serialize("t", 1, out);
}
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def cached(name):
    """A setting of the build under test."""
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, so that a path from the installation cannot be relied on."""
    folder = tmp_path_factory.mktemp("package")
    run("cmake", "--install", BUILD, "--prefix", folder / "first", "--component", "library")
    return (folder / "first").rename(folder / "moved")


def build(source, folder, prefix, *settings):
    sanitizers = re.findall(r"-fsanitize=\S+", cached("CMAKE_CXX_FLAGS_RELEASE"))
    run(
        *("cmake", "-G", "Ninja", "-S", source, "-B", folder, *settings),
        f"-DCMAKE_PREFIX_PATH={prefix};{cached('CMAKE_PREFIX_PATH')}",
        f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}",
        f"-DCMAKE_CXX_FLAGS={' '.join(sanitizers)}",
    )
    run("cmake", "--build", folder, "-j", str(os.cpu_count()))


def test_headers_include_nothing_foreign_but_result_and_messages(prefix):
    included = {
        name
        for header in prefix.glob("include/**/*.h")
        for name in re.findall(r'#include [<"](.*)[>"]', header.read_text())
        if "." in name and not (prefix / "include" / name).is_file()
    }
    assert included == {"tl/expected.hpp", "google/protobuf/message.h"}


def test_each_header_compiles_alone(prefix):
    headers = [h for h in prefix.glob("include/**/*.h") if h.parent.name != "detail"]
    assert prefix / "include/tenet/client.h" in headers
    roots = [prefix, *filter(None, cached("CMAKE_PREFIX_PATH").split(";"))]
    command = [cached("CMAKE_CXX_COMPILER"), "-std=c++20", "-fsyntax-only", "-xc++", os.devnull]
    command += [f"-I{root}/include" for root in roots]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda header: run(*command, "-include", header), headers))


def test_an_avro_program_needs_no_other_format(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(AVRO_PROJECT % "avro")
    (tmp_path / "app.cpp").write_text(AVRO_PROGRAM)
    build(tmp_path, tmp_path / "build", prefix, "-DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON")
    assert run(tmp_path / "build/app") == "\0\0\0\0\1\2"
    assert not re.search("protobuf|pcre", (tmp_path / "build/build.ninja").read_text())

    (tmp_path / "CMakeLists.txt").write_text(AVRO_PROJECT % "avro thrift")
    with pytest.raises(AssertionError, match="no component 'thrift'"):
        run("cmake", tmp_path / "build")


def test_the_examples_build(prefix, tmp_path):
    build(ROOT / "examples", tmp_path, prefix)
    for source in (ROOT / "examples").glob("*_*er.cpp"):
        assert (tmp_path / source.stem).is_file()


def test_the_library_alone_needs_none_of_the_programs_dependencies(tmp_path):
    absent = ["CLI11", "GTest", "Protobuf", "spdlog", "SQLite3"]
    run(
        *("cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path),
        *("-DTENET_PROGRAM=OFF", "-DTENET_PROTOBUF=OFF"),
        *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent),
        *(f"-D{name}={cached(name)}" for name in ["CMAKE_PREFIX_PATH", "CMAKE_CXX_COMPILER"]),
    )
    plan = run("ninja", "-C", tmp_path, "-t", "commands", "all")
    assert "libtenet_serde_avro.a" in plan
    assert "libtenet_server.a" not in plan
