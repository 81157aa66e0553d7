PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup system

demo: setup
	$(BIN)/python demos/carousel.py $(if $(DISPLAY)$(filter-out Linux,$(shell uname)),,--png demo.png)

test: setup
	$(BIN)/python -m pytest -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: system .venv/installed

system:
	@sh .ci/system-packages $(PYTHON)

.venv/installed: setup.cfg | system
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
