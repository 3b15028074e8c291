PYTHON ?= python3
VENV ?= .venv

.PHONY: run test lint

run: $(VENV)/.run
	$(VENV)/bin/tabletop play --camera sim --opponents --port 8080 --open $(ARGS)

test: $(VENV)/.test
	$(VENV)/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(VENV)/bin/python
	@echo "Installing the libraries, which takes a minute or two the first time."
	$(VENV)/bin/python -m pip install --quiet -e .
	touch $@

$(VENV)/.%: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --no-compile -e '.[$*]'
	touch $@
