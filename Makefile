# Every target sets up what it needs in .venv.
PYTHON ?= python3
VENV := .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

PIP := $(VENV)/bin/python -m pip --quiet --disable-pip-version-check
PYTEST := $(VENV)/bin/python -m pytest -q -n auto
SOURCES := pyproject.toml meson.build meson.options \
           $(shell find src mparith -type f -not -path '*/__pycache__/*')
CYTHON_SOURCES = $(shell find src mparith tests -name '*.pyx' -o -name '*.pxd')
PURE32 := build/pure32-site

.PHONY: demo test lint bench tune clean

demo: $(VENV)/.mparith
	$(VENV)/bin/python examples/demo.py

# The best kernels that this processor has, each lesser set, then the 32-bit primitives.
test: $(VENV)/.extra-test $(PURE32)/.mparith
	$(PYTEST)
	MPARITH_KERNELS=avx2 $(PYTEST) -m 'not once'
	MPARITH_KERNELS=portable $(PYTEST) -m 'not once'
	PYTHONPATH=$(abspath $(PURE32)) MPARITH_EXPECT_PURE32=1 $(PYTEST) -m 'not once'

lint: $(VENV)/.extra-lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/cython-lint $(CYTHON_SOURCES)
	$(VENV)/bin/mypy

# make bench ROWS="1 5" ARGS="--per-octave 8"
bench: $(VENV)/.extra-bench
	$(VENV)/bin/python -m benchmarks.compare $(ROWS) $(ARGS)

tune: $(VENV)/.mparith
	$(VENV)/bin/python tools/tune.py $(ARGS)

clean:
	rm -rf $(VENV) build dist .asv

# Build tools live in the environment, so that a rebuild compiles only what changed.
$(VENV)/.tools: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --upgrade 'pip>=23.1' meson-python meson ninja Cython
	touch $@

$(VENV)/.mparith: $(VENV)/.tools $(SOURCES)
	$(PIP) install --no-build-isolation -Cbuild-dir=build/release .
	touch $@

$(VENV)/.extra-%: pyproject.toml $(VENV)/.mparith
	test $@ -nt pyproject.toml || \
	    $(PIP) install --no-build-isolation -Cbuild-dir=build/release '.[$*]'
	touch $@

$(PURE32)/.mparith: $(VENV)/.tools $(SOURCES)
	$(PIP) install --no-build-isolation --no-deps --upgrade --target $(PURE32) \
	    -Cbuild-dir=build/pure32 -Csetup-args=-Dpure32=true -Csetup-args=-Dchecked=true .
	touch $@
