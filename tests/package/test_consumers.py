"""The library, used as an application would: from the .deb, and through FetchContent."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from package.artifacts import ROOT, run

FIND = "find_package(tenet 0.1 REQUIRED COMPONENTS %s)"
FETCH = """
include(FetchContent)
set(TENET_PROTOBUF OFF)
FetchContent_Declare(tenet GIT_REPOSITORY %s GIT_TAG %s)
FetchContent_MakeAvailable(tenet)
"""
FRAMED_ONE = "\0\0\0\0\1\2"
CORES = len(os.sched_getaffinity(0))
AVRO_PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)
%s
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


@pytest.fixture
def prefix(deb):
    return deb / "usr"


def build(source, *settings, target="all"):
    """Unoptimised, and with paths relative to `source`, so that ccache knows a second run's."""
    env = os.environ | {"CCACHE_BASEDIR": str(source), "CMAKE_CXX_COMPILER_LAUNCHER": "ccache"}
    run("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", *settings, env=env)
    run("ninja", "-C", source / "build", "-j", str(CORES), target, env=env)


def write_avro_project(folder, finding_tenet):
    (folder / "CMakeLists.txt").write_text(AVRO_PROJECT % finding_tenet)
    (folder / "app.cpp").write_text(AVRO_PROGRAM)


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
    command = ["g++", "-std=c++20", "-fsyntax-only", f"-I{prefix}/include", "-xc++", os.devnull]
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda header: run(*command, "-include", header), headers))


def test_an_avro_program_needs_no_other_format(prefix, tmp_path):
    write_avro_project(tmp_path, FIND % "avro")
    build(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON")
    assert run(tmp_path / "build/app") == FRAMED_ONE
    assert not re.search("protobuf|pcre", (tmp_path / "build/build.ninja").read_text())

    write_avro_project(tmp_path, FIND % "avro thrift")
    with pytest.raises(AssertionError, match="no component 'thrift'"):
        run("cmake", tmp_path / "build")


def test_the_examples_build(prefix, tmp_path):
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    build(examples, f"-DCMAKE_PREFIX_PATH={prefix}")
    programs = [source.stem for source in examples.glob("*_*er.cpp")]
    assert [(examples / "build" / name).is_file() for name in programs] == [True] * 6


def test_fetch_content_builds_the_library_alone(tmp_path):
    """It gets the last commit, not the working tree."""
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    write_avro_project(tmp_path, FETCH % (ROOT.as_uri(), commit))
    absent = ["CLI11", "GTest", "Poco", "Protobuf", "spdlog", "SQLite3"]
    build(tmp_path, *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent), target="app")
    assert run(tmp_path / "build/app") == FRAMED_ONE
    looked_for = (tmp_path / "build/CMakeCache.txt").read_text()
    assert "simdjson" in looked_for
    assert not re.search("NODE_PROGRAM|rdkafka|sodium|mimalloc", looked_for)
    assert "libtenet_server.a" not in run("ninja", "-C", tmp_path / "build", "-t", "commands")
