# Every target sets up what it needs in .venv.
PYTHON ?= python3
VENV := .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

RUN := $(VENV)/bin/python
PIP := $(RUN) -m pip --quiet --disable-pip-version-check
PYTEST := $(RUN) -m pytest -q -n auto
AGAIN := HYPOTHESIS_PROFILE=brief $(PYTEST) -m 'not once'
PURE32 = $(call using,pure32) MPARITH_EXPECT_PURE32=1
# Enough to reach every kernel, where the whole suite would be too slow.
KERNEL_TESTS := -k 'not smallest' tests/kernels tests/limbs tests/arrays tests/ntheory/test_modulus.py \
                $(addprefix tests/random/test_,go_streams.py integers.py sources.py)
ON_NUMPY := tests/arrays/test_words.py tests/linalg tests/random
SOURCES := pyproject.toml meson.build meson.options \
           $(shell find src mparith -type f -not -path '*/__pycache__/*')
CYTHON_SOURCES = $(shell find src mparith tests -name '*.pyx' -o -name '*.px[di]')
KERNEL_SETS = $(shell $(RUN) -c 'from _mparith.kernels import available; print(*available)')
# cython-lint would start pycodestyle once for each file, and leave out these same checks.
NOT_FOR_CYTHON := E121,E123,E126,E133,E203,E211,E225,E226,E227,E241,E242,E251,E271,E272,E275,E4,E704,E9,W5
FUZZ_SECONDS ?= 600
PARSERS ?= $(shell $(RUN) -c 'from tests.robust.parsers import SEEDS; print(*(x.__name__ for x in SEEDS))')

.PHONY: demo test oldest lint docs downstream sanitize races arm soak fuzz bench tune clean

demo: $(VENV)/.mparith
	$(RUN) examples/demo.py

# The best kernels that this processor has, each lesser set, then the 32-bit primitives,
# alone and with the model of AVX-512, which has less to show where the real thing has run.
# First, no function may be declared in a way that makes Cython swallow its exceptions.
test: $(VENV)/.extra-test build/pure32/.installed
	! grep -rh --include='*.c' '__Pyx_WriteUnraisable("' build/release | grep -v __dealloc__
	$(PYTEST)
	set -e; for kernels in $(filter-out $(lastword $(KERNEL_SETS)),$(KERNEL_SETS)); do \
	    MPARITH_KERNELS=$$kernels $(AGAIN); done
	$(PURE32) MPARITH_KERNELS=portable $(AGAIN)
	$(PURE32) MPARITH_KERNELS=avx512 $(AGAIN) \
	    $(if $(filter avx512,$(KERNEL_SETS)),tests/kernels,$(KERNEL_TESTS))

# The oldest NumPy that the dtypes support, and the oldest that the rest does.
oldest: $(VENV)/.mparith $(VENV)/.extra-test build/numpy-2.2.0/site build/numpy-1.26.0/site
	$(call using,numpy-2.2.0) HYPOTHESIS_PROFILE=brief $(PYTEST) $(or $(ARGS),tests/arrays $(ON_NUMPY))
	$(call using,numpy-1.26.0) HYPOTHESIS_PROFILE=brief $(PYTEST) $(or $(ARGS),$(ON_NUMPY))

# With a SciPy and a pandas that accept it.
build/numpy-%/site: | $(VENV)/.tools
	$(PIP) install --no-compile --target $@ numpy==$* scipy pandas

lint: $(VENV)/.extra-lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	@$(VENV)/bin/cython-lint --no-pycodestyle $(CYTHON_SOURCES)
	@$(VENV)/bin/pycodestyle --filename='*' --max-line-length=100 --ignore=$(NOT_FOR_CYTHON) $(CYTHON_SOURCES)
	$(VENV)/bin/mypy

docs: $(VENV)/.mparith $(VENV)/.extra-docs
	$(VENV)/bin/mkdocs build --strict --quiet

downstream: $(VENV)/.mparith $(VENV)/.extra-test
	$(RUN) tools/downstream.py $(ARGS)

# The interpreter is not instrumented, so it needs the runtime preloaded, and its leaks ignored.
sanitize: $(VENV)/.extra-test build/sanitized/.installed
	$(call using,sanitized) PYTHONMALLOC=malloc \
	    LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
	    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0 \
	    $(PYTEST) --capture=sys $(ARGS)

# ThreadSanitizer needs fixed addresses, which `setarch -R` gives.
races: $(VENV)/.extra-test build/threaded/.installed
	$(call using,threaded) setarch -R env LD_PRELOAD=$$($(CC) -print-file-name=libtsan.so) \
	    TSAN_OPTIONS=halt_on_error=1 OPENBLAS_NUM_THREADS=1 \
	    $(RUN) -m pytest -q --capture=sys tests/random/test_sharing.py $(ARGS)

# Needs Debian, with qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
arm: build/arm/build.ninja
	$(VENV)/bin/meson install --quiet -C build/arm
	$(call using,arm) HYPOTHESIS_PROFILE=brief build/arm64/python -m pytest -q -n auto \
	    -m 'not once' $(or $(ARGS),$(KERNEL_TESTS))

build/arm/build.ninja: tools/arm64_python.sh | $(VENV)/.tools
	tools/arm64_python.sh build/arm64
	$(VENV)/bin/meson setup --reconfigure build/arm --cross-file build/arm64/cross.ini \
	    $(foreach kind,platlib purelib,-Dpython.$(kind)dir=$(abspath build/arm/site))

soak: fuzz
	HYPOTHESIS_PROFILE=long $(PYTEST) $(ARGS)

# Needs Clang, whose coverage counters guide the fuzzer.
fuzz: $(VENV)/.extra-test $(VENV)/.extra-fuzz build/fuzzed/.installed
	set -e; for parser in $(PARSERS); do \
	    $(call using,fuzzed) $(RUN) -m tests.robust.fuzzer $$parser \
	        -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=build/; done

# make bench SUBJECTS="small_products gcds" ARGS="--per-octave 8"
bench: $(VENV)/.mparith $(VENV)/.extra-bench
	$(RUN) -m benchmarks.compare $(SUBJECTS) $(ROWS) --plots build/plots $(ARGS)

tune: $(VENV)/.mparith
	$(RUN) tools/tune.py $(ARGS)

clean:
	rm -rf $(VENV) build dist .asv

# Build tools live in the environment, so that a rebuild compiles only what changed.
$(VENV)/.tools: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --upgrade 'pip>=23.1' meson-python meson ninja Cython numpy
	touch $@

$(VENV)/.mparith: $(VENV)/.tools $(SOURCES)
	$(PIP) install --no-build-isolation -Cbuild-dir=build/release .
	touch $@

$(VENV)/.extra-%: $(VENV)/.tools
	$(RUN) tools/extras.py $* > $@.txt
	$(PIP) install --no-compile --requirement $@.txt
	touch $@

# Variants of the build. Each is installed in a folder of its own, which `using` puts first.
using = PYTHONPATH=$(abspath build/$(1)/site)
OPTIONS_pure32 := -Dpure32=true -Dmodel=true \
                  -Dc_args=-funsafe-math-optimizations  # which must do no harm
OPTIONS_sanitized := -Db_sanitize=address,undefined -Db_lundef=false \
                     -Dc_args=-fno-sanitize-recover=all -Doptimization=g  # half the build time
OPTIONS_threaded := -Db_sanitize=thread -Db_lundef=false
OPTIONS_fuzzed := -Dc_args=-fsanitize=fuzzer-no-link -Db_lundef=false
COMPILER_fuzzed := CC=clang

build/%/.installed: $(VENV)/.mparith
	$(COMPILER_$*) $(PIP) install --no-build-isolation --no-deps --upgrade --target build/$*/site \
	    -Cbuild-dir=build/$* $(addprefix -Csetup-args=,-Dchecked=true -Doptimization=1 -Dwarning_level=1 $(OPTIONS_$*)) .
	touch $@
