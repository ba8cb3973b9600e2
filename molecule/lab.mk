# Targets that need the lab's VM. See docs/lab.md.
SCENARIOS ?= vm lxc docker

.PHONY: scenarios lab-full lab-types

# MOLECULE_GLOB only silences the advice to move the scenarios under extensions/.
scenarios: dev
	MOLECULE_GLOB='molecule/*/molecule.yml' molecule/labctl hold \
		molecule test --no-command-borders $(addprefix --scenario-name ,$(SCENARIOS))

lab-full: dev .cache/kubespray-ansible/stamp
	$(MAKE) scenarios SCENARIOS=cluster
	$(BIN)/pytest tests/lab

lab-types: dev
	MYPYPATH=molecule:tests/lab:tests/unit:.collections $(BIN)/mypy --config-file= --strict --explicit-package-bases \
		--follow-imports=silent --exclude /image/ -p lab -p harness -p bench
