---
# What the scenarios share. Paths are relative to a scenario's folder.
prerun: false
dependency:
  enabled: false
ansible:
  cfg:
    defaults:
      collections_path: ${MOLECULE_PROJECT_DIRECTORY}/.collections
      inject_facts_as_vars: false
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory/hosts.yml
  playbooks:
    create: ../pattern/create.yml
    side_effect: ../pattern/break.yml
    converge: ../pattern/converge.yml
    destroy: ../pattern/destroy.yml
verifier:
  name: testinfra
  options:
    ssh-config: ${MOLECULE_PROJECT_DIRECTORY}/.cache/lab/ssh_config
    config-file: ${MOLECULE_PROJECT_DIRECTORY}/molecule/pytest.ini
