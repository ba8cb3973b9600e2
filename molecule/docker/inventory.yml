---
all:
  hosts:
    docker-node:
      ansible_ssh_args: -F "{{ inventory_dir }}/../../.cache/lab/ssh_config"
      ansible_pipelining: true
      ansible_timeout: 60
      ansible_python_interpreter: /usr/bin/python3
      fault_scripts: [own_faults.sh]
