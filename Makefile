PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
ENGLISH := $(VENV)/.english
# Programs that pip cannot install. The tests look here after PATH.
TOOLS := .venv-tools
# `make demo TORCH=cpu` takes PyTorch's build for CPUs, which on Linux saves 2.7 GB of CUDA libraries.
TORCH ?= default
CPU_TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: demo test lint check-install s3-server model-server peers constraints

demo: $(READY)
	$(BIN)/manualqa run examples/manuals examples/questions.jsonl --out demo

test: $(ENGLISH)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

check-install: $(READY)
	tools/check_install.sh $(BIN)/python

# Without it, the S3 tests are skipped.
s3-server: $(TOOLS)/bin/minio

# Without it, the test against a real OpenAI-compatible server is skipped.
model-server: $(TOOLS)/llama/bin/llama-server

# The environments of the benchmarks' peers. pip takes too long to resolve them.
peers:
	$(PYTHON) -m venv .venv-peers
	$(PYTHON) -m venv .venv-late
	.venv-peers/bin/pip install --quiet uv torch==2.13.0
	.venv-peers/bin/uv pip install --python .venv-peers/bin/python -r benchmarks/peers/requirements.txt
	.venv-peers/bin/uv pip install --python .venv-late/bin/python -r benchmarks/peers/requirements-late.txt

# Pins what the environment holds now, so run it once the tests pass there.
constraints:
	$(BIN)/pip freeze --exclude-editable > $(VENV)/frozen.txt
	{ echo '# The tested versions. Written by `make constraints`.'; sed '/ @ /d; s/+.*//' $(VENV)/frozen.txt; } > constraints.txt

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
ifeq ($(TORCH),cpu)
	$(BIN)/pip install --quiet --no-deps -c constraints.txt --index-url $(CPU_TORCH_INDEX) torch
endif
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

# spaCy's English model, which `faq` needs, is not on PyPI.
$(ENGLISH): $(READY)
	tools/get_english_model.sh $(BIN)/python
	touch $@

$(TOOLS)/bin/minio:
	micromamba create --quiet --yes --override-channels -c conda-forge --prefix $(abspath $(TOOLS)) minio-server=2025.01.20

$(TOOLS)/llama/bin/llama-server: | $(TOOLS)/bin/minio
	micromamba create --quiet --yes --override-channels -c conda-forge --prefix $(abspath $(TOOLS))/llama 'llama.cpp=*=cpu*'
