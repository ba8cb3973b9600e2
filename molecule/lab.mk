# Targets that need the lab's VM. See docs/lab.md.
SCENARIOS ?= vm lxc docker

.PHONY: scenarios lab-full lab-types

scenarios: dev
	set -e; for scenario in $(SCENARIOS); do molecule/labctl hold molecule test --scenario-name $$scenario; done

lab-full: dev
	pytest tests/lab

lab-types: dev
	MYPYPATH=molecule:tests/lab mypy --config-file= --strict --explicit-package-bases -p lab -p harness
