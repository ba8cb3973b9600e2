PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
LINK := .collections/ansible_collections/kubeready/node
export PATH := $(BIN):$(PATH)
export ANSIBLE_COLLECTIONS_PATH := $(CURDIR)/.collections
# ansible-core prints this warning of cryptography's on every command.
export PYTHONWARNINGS := ignore:DSA is deprecated

ifdef INVENTORY
HOSTS := --inventory '$(INVENTORY)' --become
else
HOSTS := --inventory localhost, --connection local --extra-vars ansible_python_interpreter='$(BIN)/python'
# Use sudo where it asks for nothing. Without root the audit says what it could not read.
HOSTS += $(shell [ "$$(id -u)" != 0 ] && sudo -n true 2>/dev/null && echo --become)
endif

.PHONY: audit dev docs lint unit test test-full browser monitoring bench fixtures build

## Audit this machine, or INVENTORY=hosts.ini. Changes nothing. ARGS goes to ansible-playbook.
audit: .venv/run.stamp $(LINK)
	@$(BIN)/ansible-playbook kubeready.node.audit $(HOSTS) $(ARGS)

test: lint unit scenarios

test-full: lint unit lab

lint: dev lab-types .cache/galaxy/stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=.collections $(BIN)/lint-imports --no-cache
	$(BIN)/ansible-lint
	PYTHONPATH=.collections $(BIN)/python -m tools.docs --check
	$(BIN)/python -m tools.galaxy

## Write the generated documentation again.
docs: dev
	PYTHONPATH=.collections $(BIN)/python -m tools.docs

unit: dev .cache/kubespray-ansible/stamp .cache/galaxy/stamp
	$(BIN)/pytest -q --numprocesses auto

browser: dev
	command -v chromium || $$([ "$$(id -u)" = 0 ] || echo sudo) sh -c 'apt-get update && apt-get install --yes --no-install-recommends chromium fonts-dejavu-core'
	$(BIN)/pytest -q tests/browser

## Hold the metrics and the alert rules against Debian's promtool and node exporter. Needs apt's package lists.
monitoring: dev
	$(BIN)/pytest -q tests/monitoring

## Measure speed beside plain Ansible. ARGS goes to `python -m bench`.
bench: dev
	PYTHONPATH=molecule:.collections $(BIN)/python -m bench $(ARGS)

## Save the facts of lab nodes again, for the unit tests.
fixtures: dev
	$(BIN)/pytest -q --save tests/lab/save_facts.py tests/lab/test_incidents.py $(ARGS)

## Write the collection's archive and the command's wheel to dist/.
build: .venv/run.stamp
	$(BIN)/ansible-galaxy collection build --force --output-path dist
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

## CORE=2.16 keeps .venv on that ansible-core from then on.
dev: .venv/dev.stamp $(LINK)
ifdef CORE
	$(BIN)/pip install --quiet -r requirements-dev.txt 'ansible-core==$(CORE).*'
endif

.venv/run.stamp: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	@touch $@

.venv/dev.stamp: requirements-dev.txt .venv/run.stamp
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@

# The gate of `preflight` is also tested on the Ansible that Kubespray pins.
.cache/kubespray-ansible/stamp: requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet -r requirements.txt 'ansible-core==2.18.*'
	@touch $@

.cache/galaxy/stamp: tools/requirements-galaxy.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet -r $<
	@touch $@

# Ansible, pytest and mypy find a collection only under ansible_collections/NAMESPACE/NAME.
$(LINK):
	@mkdir -p $(@D)
	@ln -sfn ../../.. $@

include molecule/lab.mk
