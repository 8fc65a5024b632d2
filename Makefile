PYTHON ?= python3
BIN := .venv/bin

.PHONY: pins

$(BIN)/python:
	$(PYTHON) -m venv .venv

# One stamp for each set of pins: run, test or dev.
.PRECIOUS: .venv/%.installed
.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $< -e .
	@touch $@

COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins:  ## Compile requirements/ from pyproject.toml; needs uv
	$(COMPILE) --all-extras -o requirements/dev.txt
	$(COMPILE) -c requirements/dev.txt --extra local --extra test -o requirements/test.txt
	$(COMPILE) -c requirements/dev.txt --extra local -o requirements/run.txt
