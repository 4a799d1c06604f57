# Each target sets up what it needs under .venv/.
PYTHON ?= python3
STACKS := stable alpha
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo test lint bench $(STACKS:%=test-%) $(STACKS:%=load-%) system-packages
.SECONDARY:

demo: .venv/demo/ready
	@.venv/demo/bin/ovos-context demo

test: lint
	$(MAKE) --jobs=2 --keep-going --output-sync=target $(STACKS:%=test-%)

$(STACKS:%=test-%): test-%: .venv/%/ready
	.venv/$*/bin/pytest -q -p no:cacheprovider

lint: $(STACKS:%=.venv/%/ready)
	.venv/stable/bin/ruff check .
	.venv/stable/bin/ruff format --check .
	.venv/stable/bin/mypy

bench: $(STACKS:%=.venv/%/ready)
	for stack in $(STACKS); do \
	  .venv/$$stack/bin/pip install -q -c constraints/$$stack.txt -r benchmarks/requirements.txt; \
	done
	.venv/stable/bin/python benchmarks/publish.py $(STACKS)
	$(MAKE) --jobs=2 $(STACKS:%=load-%)

$(STACKS:%=load-%): load-%: .venv/%/ready
	.venv/$*/bin/python -m benchmarks.load

.venv/demo/ready: setup.py constraints/stable.txt
	$(PYTHON) -m venv .venv/demo
	.venv/demo/bin/pip install -q -c constraints/stable.txt -e '.[tools]'
	touch $@

.venv/%/ready: setup.py constraints/%.txt $(wildcard tests/requirements*.txt) | system-packages
	$(PYTHON) -m venv .venv/$*
	.venv/$*/bin/pip install -q -c constraints/$*.txt -e '.[tools,padatious,redis]' \
	  $(addprefix -r ,tests/requirements.txt $(wildcard tests/requirements-$*.txt))
	touch $@

# Stable's Padatious compiles against FANN; the tests start their own Redis, and draw a graph.
system-packages:
	@command -v swig >/dev/null && command -v redis-server >/dev/null && command -v dot >/dev/null && \
	  echo '#include <fann.h>' | cc -E - >/dev/null 2>&1 || \
	  { $(SUDO) apt-get update -qq && \
	    $(SUDO) apt-get install -y -qq build-essential swig libfann-dev redis-server graphviz; }
