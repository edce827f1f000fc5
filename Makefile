# Every target makes the virtual environment that it needs, in .venv.

PYTHON ?= python3
OLDEST ?= 3.11
NEWEST ?= 3.15
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run web test test-slow chaos fuzz lint proto bench tables pin release samples redis go-plugins go-bot
.PHONY: screenshots test-lowest test-newest

run: .venv/.run ## Start a private server and play the house
	@$(BIN)/pegboard play

test: .venv/.dev redis ## Needs only Python and Redis
	$(BIN)/pytest -n auto

test-slow: .venv/.peers node_modules/.installed redis go-bot ## Installs, other programs, and the long comparisons
	@scripts/need grpcurl
	@scripts/need grpc_ruby_plugin protobuf-compiler-grpc grpc
	@scripts/need valkey-server
	@scripts/need curl
	@scripts/need jq
	@scripts/need chromium
	@[ "$$(uname)" != Linux ] || scripts/need WebKitWebDriver webkit2gtk-driver
	@[ "$$(uname)" != Linux ] || scripts/need Xvfb xvfb
	@[ "$$(uname)" != Linux ] || scripts/need firefox-esr
	@[ "$$(uname)" != Linux ] || scripts/need geckodriver
	@[ "$$(uname)" != Linux ] || scripts/need docker-compose docker-compose-v2
	@[ "$$(uname)" != Linux ] || scripts/need systemd-analyze systemd
	@[ "$$(uname)" != Linux ] || scripts/need bwrap bubblewrap
	@[ "$$(uname)" != Linux ] || scripts/need gcc
	@[ "$$(uname)" != Linux ] || scripts/need caddy
	@[ "$$(uname)" != Linux ] || scripts/need nginx
	$(BIN)/pytest -n auto -m slow

test-lowest: .venv/.dev redis ## make test, with the lowest versions that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(OLDEST) .tools/lowest
	$(BIN)/uv pip compile --quiet --python .tools/lowest --resolution lowest-direct \
		--extra training pyproject.toml --output-file .tools/lowest/versions.txt
	$(BIN)/uv pip install --quiet --python .tools/lowest \
		--requirement .tools/lowest/versions.txt --editable '.[dev]'
	.tools/lowest/bin/pytest -n auto

test-newest: .venv/.dev redis ## make test, with the newest Python and the newest of each package
	$(BIN)/uv venv --quiet --clear --python $(NEWEST) .tools/newest
	$(BIN)/uv pip install --quiet --python .tools/newest --editable '.[dev,training]'
	.tools/newest/bin/pytest -n auto

fuzz: .venv/.fuzz ## SECONDS=60 of CPU for each target; ONLY=records picks one
	$(BIN)/python -m tests.fuzz $(if $(SECONDS),--seconds $(SECONDS)) $(ONLY)

chaos: .venv/.dev redis ## Play through every kind of fault; ARGS=--short takes a minute or two
	$(BIN)/python -m tests.chaos $(ARGS)

lint: .venv/.peers node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/python scripts/generate.py --check
	npm run --silent lint
	$(BIN)/python scripts/release.py --check

proto: .venv/.dev ## Generate code after changing a .proto file
	@if command -v npm >/dev/null; then $(MAKE) --silent node_modules/.installed; fi
	$(BIN)/buf format --write proto
	$(BIN)/python scripts/generate.py

web: node_modules/.installed ## Build the page into the server's package
	npm run --silent build --workspace @pegboard/web

bench: .venv/.peers redis ## The figures of docs/benchmarks.md; ONLY=server picks one
	$(BIN)/python -m benchmarks $(ONLY)

screenshots: .venv/.dev ## Retake the pictures in docs/images; ONLY=ladder picks one group
	@scripts/need chromium
	@scripts/need pngquant
	@scripts/need bwrap bubblewrap
	PYTHONPATH=. $(BIN)/python scripts/screenshots.py $(ONLY)

tables: .venv/.dev ## Remake the expert bot's tables by self-play
	$(BIN)/python -m pegboard.bots.expert.training

# The last NumPy for Python 3.11 has no wheel for 3.15, where pip must choose another.
pin: .venv/.peers ## Write the installed versions to constraints.txt
	$(BIN)/pip freeze --exclude-editable | \
		sed '/^numpy==/s/$$/; python_version < "3.15"/' > constraints.txt

release: .venv/.peers node_modules/.installed ## Record the public surface; FORCE=1 records a break too
	$(BIN)/python scripts/release.py $(if $(FORCE),--force)

samples: .venv/.dev redis ## Add this version's stored samples; FORCE=1 replaces unreleased ones
	$(BIN)/python -m tests.released.make_samples $(if $(FORCE),--force)

redis:
	@scripts/need redis-server

go-plugins:
	@scripts/need protoc-gen-go
	@scripts/need protoc-gen-go-grpc

go-bot: .venv/.dev go-plugins ## Check the Go example, and build it as .tools/bin/lowball-go
	@scripts/need go golang-go go
	@mkdir -p .tools/bin
	PATH="$(CURDIR)/$(BIN):$$PATH:$(CURDIR)/.tools/bin" clients/go/build.sh .tools/bin/lowball-go

node_modules/.installed: package-lock.json
	@scripts/need npm npm node
	npm ci --ignore-scripts --loglevel error
	@touch $@

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Pegboard needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing Pegboard in .venv, which takes a minute."
	@$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev]'
	@touch .venv/.run $@

.venv/.fuzz: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev,fuzz]'
	@touch .venv/.run .venv/.dev $@

.venv/.peers: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev,fuzz,peers,deploy-checks]'
	@touch .venv/.run .venv/.dev $@
