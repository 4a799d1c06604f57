# Each target sets up what it needs under .venv/.
PYTHON ?= python3
STACKS := stable alpha
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# Not on alpha, where it would move pyee and json-database; its tests run wherever it is installed.
HIVEMIND_stable := hivemind-core

.PHONY: demo test lint $(STACKS:%=test-%) system-packages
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

.venv/demo/ready: setup.py constraints/stable.txt
	$(PYTHON) -m venv .venv/demo
	.venv/demo/bin/pip install -q -c constraints/stable.txt -e '.[tools]'
	touch $@

.venv/%/ready: setup.py constraints/%.txt tests/requirements.txt | system-packages
	$(PYTHON) -m venv .venv/$*
	.venv/$*/bin/pip install -q -c constraints/$*.txt -r tests/requirements.txt $(HIVEMIND_$*) -e '.[tools,padatious,redis]'
	touch $@

# Stable's Padatious compiles against FANN; the tests start their own Redis, and draw a graph.
system-packages:
	@command -v swig >/dev/null && command -v redis-server >/dev/null && command -v dot >/dev/null && \
	  echo '#include <fann.h>' | cc -E - >/dev/null 2>&1 || \
	  { $(SUDO) apt-get update -qq && \
	    $(SUDO) apt-get install -y -qq build-essential swig libfann-dev redis-server graphviz; }
