---
all:
  hosts:
    node:
      ansible_ssh_args: -F "{{ inventory_dir }}/../../../.cache/lab/ssh_config"
      ansible_pipelining: true
      ansible_timeout: 60
      ansible_python_interpreter: /usr/bin/python3
      fault_scripts: [../vm/kernel_faults.sh, own_faults.sh]
      expected:
        kubelet_says: unknown service runtime.v1.RuntimeService
        cause: runtime.cri_disabled
        findings: [runtime.cri_disabled, kmsg.missing, sysctl.network, swap.active, modules.missing]
