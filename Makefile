PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
LINK := .collections/ansible_collections/kubeready/node
export PATH := $(BIN):$(PATH)

.PHONY: dev unit

dev: .venv/dev.stamp $(LINK)

unit: dev
	pytest -q

.venv/run.stamp: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	@touch $@

.venv/dev.stamp: requirements-dev.txt .venv/run.stamp
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@

# Ansible, pytest and mypy find a collection only under ansible_collections/NAMESPACE/NAME.
$(LINK):
	@mkdir -p $(@D)
	@ln -sfn ../../.. $@
