PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.app
	$(BIN)/signscribe app --open

# The app's tests follow a camera in real time, so they have the machine to themselves.
test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --ignore tests/app --numprocesses 2 --dist loadfile
	$(BIN)/pytest tests/app

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --num-workers 2
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e ".[dev]"
	touch $@ .venv/.app
