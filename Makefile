PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: install extras bench cluster faults faults-scripted faults-real letters run test lint lock

# Everything that the tests and checks need.
install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) scripts/install.py $(VENV) cluster,train,dev
	touch $@ $@-serve $@-cluster

$(INSTALLED)-serve: pyproject.toml constraints.txt
	$(PYTHON) scripts/install.py $(VENV)
	touch $@

$(INSTALLED)-cluster: pyproject.toml constraints.txt
	$(PYTHON) scripts/install.py $(VENV) cluster
	touch $@ $(INSTALLED)-serve

# Adds to what `make run` installs. For example: make extras EXTRAS=train,gpu
extras:
	$(PYTHON) scripts/install.py $(VENV) $(EXTRAS)

# For example: make run ARGS="--region augsburg"
run: $(INSTALLED)-serve
	$(BIN)/omos serve $(ARGS)

# Gateway and workers apart, on PostgreSQL and Redis. For example: make cluster ARGS=augsburg
cluster: $(INSTALLED)-cluster
	$(BIN)/python -m scripts.cluster $(ARGS)

# The fault suite at full length; `make test` runs its short form.
faults: faults-scripted faults-real

FAULTS = CI=true $(BIN)/pytest --timeout 3600 tests/faults/test_faults.py

faults-scripted: install
	FAULT_MESSAGES=$(or $(MESSAGES),10000) $(FAULTS) $(ARGS)

faults-real: install
	FAULT_MESSAGES=$(or $(MESSAGES),1000) REAL_MODELS=1 $(FAULTS) tests/faults/test_start.py $(ARGS)

# Rewrites the tables of docs/figures.md. For example: make bench ARGS="answers scale"
bench: install
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[bench]"
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Reads 30 invented letters from spoilt photos. For example: make letters ARGS="--seed 1"
letters: install
	$(BIN)/python -m benchmarks.letters $(ARGS)

# Three processes of one thread each, since many tests only wait for a server or a browser.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what is installed. Torch's build tag and its CUDA packages differ from machine to machine.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -viE '^(nvidia|cuda|triton)' > constraints.txt
