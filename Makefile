PYTHON ?= python3
BIN := .venv/bin
HAS_DISPLAY := $(DISPLAY)$(filter-out Linux,$(shell uname))
# Type checkers cannot follow the import hook of setuptools' default mode.
EDITABLE := --config-settings editable_mode=compat --editable

.PHONY: demo test test-slow released lint setup drawing

demo: .venv/installed-demo | drawing
	$(BIN)/python demos/gallery.py $(if $(HAS_DISPLAY),,--png demo.png)

# Hundreds of tests start an interpreter, so the bytecode is cached even where Python is set not to write it.
test: setup
	@$(BIN)/python -m compileall -q clutterpy renderlist
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not slow"

test-slow: setup
	$(BIN)/python -m pytest -n auto --dist worksteal -m slow

released: setup
	$(BIN)/python -m tests.release -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed
	@sh .ci/system-packages $(PYTHON)

drawing:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	@sh .ci/system-packages $(PYTHON) drawing

$(BIN)/pip: | drawing
	$(PYTHON) -m venv .venv

# The demo does not wait for the development tools.
.venv/installed-demo: setup.cfg | $(BIN)/pip
	$(BIN)/python -m pip install --quiet $(EDITABLE) '.[svg]'
	touch $@

.venv/installed: setup.cfg | $(BIN)/pip
	$(BIN)/python -m pip install --quiet $(EDITABLE) '.[dev]'
	touch .venv/installed-demo $@
