---
all:
  vars:
    ansible_ssh_args: -F "{{ inventory_dir }}/../../../.cache/lab/ssh_config"
    ansible_pipelining: true
    ansible_timeout: 60
    ansible_python_interpreter: /usr/bin/python3
    # Three kubelets and an API server share two emulated CPUs.
    kubeready_probe_timeout: 60
  children:
    # First, so that the inventory's order would have it fixed first.
    masters:
      hosts:
        node:
    workers:
      hosts:
        lxc-node:
        lxc-node-2:
