# A thin front over the CMake presets and scripts/. Every target installs what it lacks.
ifeq ($(DEPS),conda)
PRESET := conda
CMAKE := micromamba run --prefix $(CURDIR)/.conda cmake
LIBRARIES := .conda/installed
# Each installation dates its compiler anew, which ccache would take for another compiler.
export CCACHE_COMPILERCHECK := %compiler% --version
else
PRESET ?= release
CMAKE := cmake
LIBRARIES := setup-program
endif
BUILD := build$(if $(filter-out release,$(PRESET)),-$(PRESET))
TARGETS ?= tenet
JOBS ?= $(shell nproc)
CTEST := ctest --output-on-failure --no-tests=error -j $(JOBS)
PYTHON := .venv/bin/python
# Many tests mostly wait, for a broker or an election, so there are more workers than cores.
PYTEST := $(PYTHON) -m pytest --numprocesses 3 --dist loadfile
# Test data written by others, which is not part of this repository.
export TENET_CASES ?= $(abspath ../shared/cases)
export TENET_BIN ?= $(abspath $(BUILD)/tenet)

CONCURRENT_TESTS := audit backup client_states cluster cluster_failures cluster_faults durability \
  explanations http search sign_in sign_in_cluster tls tokens topics

NODE_CLIENTS := tests/conformance/clients/node
GO_CLIENTS := tests/conformance/clients/go
WITH_GO := $(GO_CLIENTS)/with-go

CXX_FILES = $(shell git ls-files -co --exclude-standard '*.cpp' '*.h')
SHELL_FILES = $(WITH_GO) .ci/run scripts/fuzz scripts/setup $(wildcard packaging/debian/p*)

.PHONY: run kafka build build-all test conformance lint format clients lint-clients bench clean
.PHONY: test-asan test-tsan fuzz package deb tarball packed test-package
.NOTPARALLEL:

run: build
	$(BUILD)/tenet serve $(ARGS)

kafka: setup-kafka
	@python3 -m tools.kafka $(ARGS)

build: $(LIBRARIES) $(BUILD)/build.ninja
	$(CMAKE) --build --preset $(PRESET) -j $(JOBS) --target $(TARGETS)

build-all: $(LIBRARIES) $(BUILD)/build.ninja
	$(CMAKE) --build --preset $(PRESET) -j $(JOBS)

test: setup-test build-all .venv/installed ui/node_modules/installed
	$(CTEST) --test-dir $(BUILD) -L unit
	$(PYTEST) tests/e2e

# The same under AddressSanitizer and UBSan. The REST tests use SQLite; the clusters' tests cover Kafka.
test-asan: setup-sanitizers .venv/installed
	$(MAKE) build-all PRESET=asan
	$(CTEST) --test-dir build-asan -L unit
	TENET_BIN=$(abspath build-asan/tenet) TENET_SANITIZER=address TENET_STORES=sqlite \
	  $(PYTEST) tests/e2e --ignore tests/e2e/ui

test-tsan: setup-sanitizers .venv/installed
	$(MAKE) build PRESET=tsan TARGETS='tenet client_probe serde_unit'
	build-tsan/tests/serde_unit --gtest_brief=1
	TENET_BIN=$(abspath build-tsan/tenet) TENET_SANITIZER=thread TENET_STORES=sqlite \
	  TSAN_OPTIONS=suppressions=$(abspath tests/sanitizers/thread-suppressions.txt) \
	  $(PYTEST) $(CONCURRENT_TESTS:%=tests/e2e/test_%.py)

package: deb tarball

deb: setup-deb
	$(MAKE) packed DEPS= PRESET=release KIND=deb

tarball: setup-tarball
	$(MAKE) packed DEPS=conda PRESET=conda KIND=tar.gz

packed: $(LIBRARIES) $(BUILD)/build.ninja
	rm -f dist/tenet*.$(KIND)
	$(CMAKE) --build --preset $(PRESET) -j $(JOBS) --target dist

# The tarball also gets the tests that lean most on its own librdkafka and OpenSSL.
test-package: setup-test-package package .venv/installed
	$(PYTEST) tests/package
	folder=$$(mktemp -d --tmpdir 'tenet tarball.XXXXXX') && trap 'rm -rf "$$folder"' EXIT && \
	  tar -xf dist/tenet*.tar.gz -C "$$folder" --strip-components 1 && \
	  TENET_BIN="$$folder/bin/tenet" TENET_DEPS=conda \
	  $(PYTEST) $(addprefix tests/e2e/test_,kafka_users.py topics.py tokens.py cluster.py)

conformance: setup-conformance build-all .venv/installed clients
	@test -d $(TENET_CASES) || { echo "No test data in $(TENET_CASES): set TENET_CASES."; exit 1; }
	$(CTEST) --test-dir $(BUILD) -L conformance --verbose
	$(PYTEST) tests/conformance

lint: setup-lint build-all .venv/installed ui/node_modules/installed lint-clients
	npm --prefix ui run --silent lint
	@clang-format-19 --dry-run -Werror $(CXX_FILES) && echo "clang-format: clean"
	shellcheck $(SHELL_FILES)
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(CMAKE) --build --preset $(PRESET) -t avro_drivers
	$(PYTHON) scripts/tidy.py $(BUILD)

format: setup-lint .venv/installed ui/node_modules/installed
	npm --prefix ui run --silent format
	@clang-format-19 -i $(CXX_FILES)
	$(PYTHON) -m ruff format .

# The programs that drive other people's clients in `make conformance`.
clients: setup-clients $(NODE_CLIENTS)/node_modules/installed
	npm --prefix $(NODE_CLIENTS) run --silent build
	$(WITH_GO) go build -o dist/franz

lint-clients: setup-clients $(NODE_CLIENTS)/node_modules/installed
	npm --prefix $(NODE_CLIENTS) run --silent lint
	$(WITH_GO) sh -c '! gofmt -d *.go 2>&1 | grep ^'
	$(WITH_GO) go vet

bench: setup-bench build-all .venv/installed
	$(PYTHON) -m bench $(ARGS)

fuzz: setup-fuzz
	cmake --preset fuzz
	scripts/fuzz $(ARGS)

clean:
	rm -rf build build-* .conda .venv dist ui/node_modules

setup-%:
	@scripts/setup $*

$(BUILD)/build.ninja:
	$(CMAKE) --preset $(PRESET)

.conda/installed: environment.yml
	@command -v micromamba >/dev/null || { echo "DEPS=conda needs micromamba on PATH."; exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/.conda --file $<
	touch $@

%/node_modules/installed: %/package-lock.json
	npm --prefix $* ci --loglevel error
	touch $@

.venv/installed: requirements-dev.txt
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	touch $@
