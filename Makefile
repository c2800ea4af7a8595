PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint model figures

demo: .venv/.demo
	$(BIN)/python example_project/demo.py

test: .venv/.test
	$(BIN)/python -m pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is a folder with sites/, wcxb-dev and passages; docs/model.md says how to get it.
model figures: export OPENBLAS_NUM_THREADS := 1
model: .venv/.train
	$(BIN)/python -m training $(DATA)

figures: .venv/.train
	$(BIN)/python -m training.figures $(DATA) unlearned precision recall passages pictures steady \
		crawl review archive datatrove mending
	$(BIN)/python -m training.ablations $(DATA) features corrections

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: EXTRAS :=
.venv/.test: EXTRAS := [test,test-datatrove]
.venv/.lint: EXTRAS := [test,test-datatrove,lint]
.venv/.train: EXTRAS := [train]
.venv/.demo .venv/.test .venv/.lint .venv/.train: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(EXTRAS)'
	touch $@
