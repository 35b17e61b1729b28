# A thin front over the CMake presets and scripts/. Every target installs what it lacks.
PRESET ?= release
BUILD := build$(if $(filter-out release,$(PRESET)),-$(PRESET))
JOBS ?= $(shell nproc)
PYTHON := .venv/bin/python
# Test data written by others, which is not part of this repository.
export TENET_CASES ?= $(abspath ../shared/cases)
export TENET_BIN ?= $(abspath $(BUILD)/tenet)

CXX_FILES = $(shell git ls-files -co --exclude-standard '*.cpp' '*.h')
SHELL_FILES = .ci/run scripts/setup

.PHONY: run build build-all test conformance lint format bench clean
.NOTPARALLEL:

run: build
	$(BUILD)/tenet serve $(ARGS)

build: setup-build $(BUILD)/build.ninja
	cmake --build --preset $(PRESET) -j $(JOBS) --target tenet

build-all: setup-build $(BUILD)/build.ninja
	cmake --build --preset $(PRESET) -j $(JOBS)

test: setup-test build-all .venv/installed
	ctest --preset unit --test-dir $(BUILD)
	$(PYTHON) -m pytest tests/e2e

conformance: setup-conformance build-all .venv/installed
	@test -d $(TENET_CASES) || { echo "No test data in $(TENET_CASES): set TENET_CASES."; exit 1; }
	ctest --preset conformance --test-dir $(BUILD)
	$(PYTHON) -m pytest tests/conformance

lint: setup-lint build-all .venv/installed
	@clang-format-19 --dry-run -Werror $(CXX_FILES) && echo "clang-format: clean"
	shellcheck $(SHELL_FILES)
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(PYTHON) scripts/tidy.py $(BUILD)

format: setup-lint .venv/installed
	@clang-format-19 -i $(CXX_FILES)
	$(PYTHON) -m ruff format .

bench: setup-bench build-all .venv/installed
	$(PYTHON) -m bench $(ARGS)

clean:
	rm -rf build build-asan build-tsan .venv

setup-%:
	@scripts/setup $*

$(BUILD)/build.ninja:
	cmake --preset $(PRESET)

.venv/installed: requirements-dev.txt
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	touch $@
