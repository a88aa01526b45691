PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs benchmark

demo: .venv/ready
	$(BIN)/python examples/million.py
	$(BIN)/samplecomp build examples/figure2.txt
	$(BIN)/samplecomp compress examples/figure2.txt x3=1 x4=0
	$(BIN)/samplecomp reconstruct examples/figure2.txt x3
	$(BIN)/samplecomp verify examples/figure2.txt

test: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadfile
	NUMBA_BOUNDSCHECK=1 NUMBA_OPT=1 $(BIN)/pytest -q -n 2 --dist loadfile -m bounds_checked

docs: .venv/ready
	$(BIN)/sphinx-build -q -W --keep-going docs site

benchmark: .venv/ready
	$(BIN)/python -m benchmarks

.venv/ready: pyproject.toml uv.lock
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet uv; }
	$(BIN)/uv sync --quiet --locked --compile-bytecode --all-extras --python $(BIN)/python
	touch $@
