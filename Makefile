PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest -q -m "not release"
REDIS_8 := $(CURDIR)/.tools/redis/bin/redis-server
STORE_SUITES := tests/api tests/services tests/jobs

# Tests start hundreds of processes, and each would otherwise compile the service anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-servers test-browser test-installed test-bots test-release test-cluster test-clients test-stores lint bench bench-live bench-feed bench-streams bench-replay bench-results bench-greed bench-tournaments bench-failover bench-bots soak fuzz openapi pins

run: .venv/run.installed  ## Serve on port 8000; ARGS="--port 9000" passes flags
	@exec $(BIN)/gofish serve $(ARGS)

test: .venv/test.installed  ## The quick suites, which need only Python
	$(PYTEST) -n 3 --dist worksteal

# The targets from here to `lint` need programs that .ci/install installs. docs/testing.md lists them.

# tests/faults comes last because it ends with short tests, so no long one is left running alone.
test-servers: .venv/test.installed  ## Real servers, in health and through faults. They mostly wait, so several run at once
	$(PYTEST) -n 5 --dist loadgroup --no-loadscope-reorder tests/e2e tests/faults

test-browser: .venv/dev.installed  ## The web table
	$(PYTEST) -n 3 --dist worksteal tests/browser

test-installed: .venv/dev.installed  ## The docs' commands, packaging and Compose
	PATH="$$PATH:$(CURDIR)/.tools/compose/bin" $(PYTEST) -n 3 --dist loadgroup tests/installed

test-bots: .venv/dev.installed  ## Tournaments, the learning environment and their examples
	$(PYTEST) -n 3 --dist loadgroup tests/tournaments tests/learning

test-release: .tools/valkey .venv/learning.installed  ## What changes rarely, and so is not in CI
	PATH="$$PATH:$(CURDIR)/.tools/compose/bin" $(BIN)/pytest -q -n 2 --dist loadgroup -m release \
		$(addprefix tests/,faults e2e browser installed tournaments learning) $(STORE_SUITES) tests/store tests/tools
	$(BIN)/pytest -q tests/lowest
	$(MAKE) test-clients
	$(MAKE) test-cluster
	$(MAKE) test-stores SERVER=redis
	$(MAKE) test-stores SERVER=valkey
	TEST_CLUSTER=1 $(PYTEST) -n 2 --dist loadgroup $(STORE_SUITES) \
		$(addprefix tests/e2e/test_,admin.py following_all_games.py races.py streams.py waiting.py)

test-cluster: .venv/test.installed  ## The API on a cluster of Redis 8
	TEST_REDIS_SERVER=$(REDIS_8) TEST_CLUSTER=1 $(PYTEST) -n 2 --dist worksteal $(STORE_SUITES)

test-clients: .tools/java .venv/dev.installed  ## Generated clients and stream libraries
	$(PYTEST) -n 2 --dist loadfile tests/clients

test-stores: .tools/$(SERVER) .venv/test.installed  ## The store, the API and the private Redis on a server in .tools: SERVER=valkey
	$(if $(SERVER),,$(error Name a folder of .tools, as in SERVER=valkey))
	PATH="$(CURDIR)/.tools/$(SERVER)/bin:$$PATH" TEST_REDIS_SERVER=$(CURDIR)/.tools/$(SERVER)/bin/$(SERVER)-server \
		$(PYTEST) -n 2 --dist loadgroup tests/store $(STORE_SUITES) tests/faults/test_private_redis.py

lint: .venv/dev.installed .ci/eslint/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	.ci/eslint/node_modules/.bin/eslint --config .ci/eslint/eslint.config.mjs --max-warnings 0 .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: .venv/test.installed  ## What a request costs, against a bare Flask route
	$(BIN)/python -m benchmarks.cost

bench-live: .venv/test.installed  ## What watchers and idleness cost
	$(BIN)/python -m benchmarks.live

bench-feed: .venv/test.installed  ## What the feed, the webhook and held lists cost
	$(BIN)/python -m benchmarks.feed

soak: .venv/test.installed  ## A million moves through repeated faults, then an audit; MOVES=1000000 by default
	$(BIN)/python -m tests.faults.soak $(MOVES)

bench-streams: .venv/test.installed  ## 10,000 open streams on one worker
	$(BIN)/python -m benchmarks.streams

bench-replay: .venv/test.installed  ## What a replay costs, and how long it goes without a pause
	$(BIN)/python -m benchmarks.replay

bench-results: .venv/test.installed  ## What results and ladders cost
	$(BIN)/python -m benchmarks.results

bench-tournaments: .venv/test.installed  ## What a tournament of 128 costs a worker, a bystander and Redis
	$(BIN)/python -m benchmarks.server_tournaments

bench-failover: .venv/test.installed  ## How soon the service is back after a promotion, or the loss of a replica
	$(BIN)/python -m benchmarks.failover

bench-bots: .venv/dev.installed  ## A tournament's gain from two jobs, and the learning environment's speed
	$(BIN)/python -m benchmarks.tournament
	$(BIN)/python -m pip install --quiet rlcard==1.2.0 pygame-ce==2.5.9  # for Leduc Hold'em
	$(BIN)/python -m benchmarks.environment

bench-greed: .venv/test.installed  ## How long a bystander waits beside each kind of greedy caller
	$(BIN)/python -m benchmarks.greed

fuzz: .venv/test.installed  ## Search every route for costly input, then fuzz the request reader; SECONDS=300 by default
	$(BIN)/python -m tests.fuzz.costly
	$(BIN)/python -m pip install --quiet atheris==3.0.0
	$(BIN)/python -m tests.fuzz.reader -max_total_time=$(or $(SECONDS),300)

openapi: .venv/run.installed  ## Write openapi.yaml from the code
	$(BIN)/python -m gofish.api.openapi > openapi.yaml.new && mv openapi.yaml.new openapi.yaml

COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins:  ## Compile requirements/ from pyproject.toml; needs uv
	$(COMPILE) --all-extras -o requirements/dev.txt
	$(COMPILE) -c requirements/dev.txt --extra local --extra test -o requirements/test.txt
	$(COMPILE) -c requirements/dev.txt --extra local -o requirements/run.txt
	$(COMPILE) -c requirements/dev.txt -o requirements/image.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.tools/%:
	@echo "$@ is missing. On Debian, .ci/install --release installs it." >&2; exit 1

.ci/eslint/node_modules: .ci/eslint/package.json
	npm install --prefix .ci/eslint --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

.venv/learning.installed: tests/learning/requirements.txt .venv/dev.installed
	$(INSTALL) -r $<
	@touch $@

.PRECIOUS: .venv/%.installed
.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/python
	$(INSTALL) -r $< -e .
	@touch $@
