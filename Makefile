PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.demo
	$(BIN)/python example_project/demo.py

test: .venv/.test
	$(BIN)/python -m pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: EXTRAS :=
.venv/.test: EXTRAS := [test]
.venv/.lint: EXTRAS := [test,lint]
.venv/.demo .venv/.test .venv/.lint: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(EXTRAS)'
	touch $@
