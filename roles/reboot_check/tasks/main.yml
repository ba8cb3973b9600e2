---
# Under --tags, the reboot must not run without this.
- name: Gate the reboot
  tags: always
  block:
    - name: Check
      block:
        - name: Examine the node, and the kernel that it will boot
          kubeready.node.reboot_check:
          any_errors_fatal: false
          register: reboot_check_result
      rescue:
        - name: Report why that failed
          kubeready.node.audit_failed:
            purpose: reboot_check
          delegate_to: localhost
          vars:
            ansible_become: false
          register: reboot_check_result

    - name: Report
      ansible.builtin.import_role:
        name: kubeready.node.audit
        tasks_from: report
