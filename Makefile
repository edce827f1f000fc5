# Every target makes the virtual environment that it needs, in .venv.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-slow lint proto bench tables pin redis

run: .venv/.run ## Start a private server and play the house
	@$(BIN)/pegboard play

test: .venv/.dev redis ## Needs only Python and Redis
	$(BIN)/pytest -n auto

test-slow: .venv/.peers redis ## Installs, other programs, and the long comparisons
	$(BIN)/pytest -n auto -m slow

lint: .venv/.peers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/python scripts/generate.py --check

proto: .venv/.dev ## Generate code after changing a .proto file
	$(BIN)/buf format --write proto
	$(BIN)/python scripts/generate.py

bench: .venv/.peers redis ## The figures of docs/benchmarks.md; ONLY=server picks one
	$(BIN)/python -m benchmarks $(ONLY)

tables: .venv/.dev ## Remake the expert bot's tables by self-play
	$(BIN)/python -m pegboard.bots.expert.training

pin: .venv/.peers ## Write the installed versions to constraints.txt
	$(BIN)/pip freeze --exclude-editable > constraints.txt

redis:
	@scripts/need redis-server

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Pegboard needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev]'
	@touch .venv/.run $@

.venv/.peers: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev,peers]'
	@touch .venv/.run .venv/.dev $@
