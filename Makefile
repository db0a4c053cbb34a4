# Each target sets up what it needs in .venv, from the versions pinned in constraints.txt.

PYTHON ?= python3
# On Linux, PyTorch's default build brings several GB of CUDA. To avoid that, set this to the
# CPU index that https://pytorch.org/get-started/locally/ gives.
TORCH_INDEX ?=

export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Several pinned versions have no wheel for Intel Macs, which take the newest that has one.
PINS := $(if $(filter Darwin-x86_64,$(shell uname -s)-$(shell uname -m)),--prefer-binary,--constraint constraints.txt)
INSTALL := .venv/bin/python -m pip install --quiet $(PINS)

# The default model runs on ONNX Runtime, so the demo can start without waiting for PyTorch.
WITHOUT_TORCH := import tomllib; \
	needs = tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]; \
	print(*(need.replace(" ", "") for need in needs if not need.startswith("sentence-transformers")))

.PHONY: demo install test test-slow lint bench pins

demo: .venv/.runtime
	.venv/bin/signalbox demo $(ARGS)

install: .venv/.everything

test: install
	.venv/bin/pytest --numprocesses auto --dist worksteal -m "not slow" $(ARGS)

test-slow: install
	.venv/bin/pytest --numprocesses auto --dist worksteal -m slow $(ARGS)

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: install
	.venv/bin/python -m benchmarks $(ARGS)

# Run this after upgrading packages in .venv.
pins:
	.venv/bin/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

.venv/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Signalbox needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | .venv/bin/python
	@echo "Installing Signalbox into .venv. The first time takes a few minutes."
	@$(INSTALL) $$(.venv/bin/python -c '$(WITHOUT_TORCH)')
	@$(INSTALL) --no-deps --editable .
	@.venv/bin/python -m compileall -q core
	@touch $@

.venv/.everything: .venv/.runtime
	$(INSTALL) torch $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(INSTALL) --editable '.[dev]'
	@touch $@
