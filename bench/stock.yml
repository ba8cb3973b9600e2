---
# A run for each sysctl and each module, as ansible.posix.sysctl and community.general.modprobe take. No facts.
- name: Swap, modules, sysctls, conntrack, DNS and the runtime, with stock modules
  hosts: all
  gather_facts: false
  vars:
    modules: [overlay, br_netfilter]
    persisted: [net.ipv4.ip_forward, net.bridge.bridge-nf-call-iptables, net.bridge.bridge-nf-call-ip6tables]
    sysctls:
      net.ipv4.ip_forward: 1
      net.bridge.bridge-nf-call-iptables: 1
      net.bridge.bridge-nf-call-ip6tables: 1
      vm.overcommit_memory: 1
      vm.panic_on_oom: 0
      kernel.panic: 10
      kernel.panic_on_oops: 1
      kernel.keys.root_maxkeys: 1000000
      kernel.keys.root_maxbytes: 25000000
  tasks:
    - name: List the swap that is on
      ansible.builtin.command: swapon --show --noheadings
      register: swap
      changed_when: false

    - name: Switch it off
      ansible.builtin.command: swapoff --all
      when: swap.stdout is truthy
      changed_when: true

    - name: Take swap out of fstab
      ansible.builtin.replace:
        path: /etc/fstab
        regexp: '^([^#\n]\S*\s+\S+\s+swap\s.*)$'
        replace: '# \1'

    - name: Find swap units
      ansible.builtin.find:
        paths: [/etc/systemd/system, /usr/lib/systemd/system]
        patterns: "*.swap"
      register: swap_units

    - name: Mask them
      ansible.builtin.systemd_service:
        name: "{{ item.path | basename }}"
        masked: true
      loop: "{{ swap_units.files }}"

    - name: List the loaded modules
      ansible.builtin.command: lsmod
      register: loaded
      changed_when: false

    - name: Load those that are missing
      ansible.builtin.command: modprobe {{ item }}
      loop: "{{ modules | reject('in', loaded.stdout.split()) }}"
      changed_when: true

    - name: Load them at boot
      ansible.builtin.lineinfile:
        path: /etc/modules-load.d/kubernetes.conf
        line: "{{ item }}"
      loop: "{{ modules }}"

    - name: Read the sysctls
      ansible.builtin.command: sysctl --values {{ item.key }}
      loop: "{{ sysctls | dict2items }}"
      register: current
      changed_when: false

    - name: Set those that differ
      ansible.builtin.command: sysctl {{ item.item.key }}={{ item.item.value }}
      loop: "{{ current.results }}"
      loop_control:
        label: "{{ item.item.key }}"
      when: item.stdout != item.item.value | string
      changed_when: true

    - name: Set at boot those that the kubelet does not set itself
      ansible.builtin.lineinfile:
        path: /etc/sysctl.d/90-kubernetes.conf
        regexp: ^{{ item }}\s*=
        line: "{{ item }} = {{ sysctls[item] }}"
      loop: "{{ persisted }}"

    - name: Look for conntrack
      ansible.builtin.stat:
        path: /usr/sbin/conntrack
      register: conntrack

    - name: Install it
      ansible.builtin.package:
        name: conntrack
      when: not conntrack.stat.exists

    - name: Read the kubelet's configuration
      ansible.builtin.slurp:
        src: /var/lib/kubelet/config.yaml
      register: kubelet

    - name: Read the resolvers that pods get
      ansible.builtin.slurp:
        src: "{{ (kubelet.content | b64decode | from_yaml).resolvConf | default('/etc/resolv.conf') }}"
      register: resolvers

    - name: Give pods real ones
      ansible.builtin.lineinfile:
        path: /var/lib/kubelet/config.yaml
        regexp: "^resolvConf:"
        line: "resolvConf: /run/systemd/resolve/resolv.conf"
      when: resolvers.content | b64decode is search('nameserver 127')

    - name: Enable CRI
      ansible.builtin.lineinfile:
        path: /etc/containerd/config.toml
        regexp: ^disabled_plugins.*cri
        state: absent

    - name: Use the systemd cgroup driver
      ansible.builtin.replace:
        path: /etc/containerd/config.toml
        regexp: SystemdCgroup = false
        replace: SystemdCgroup = true

    - name: Start and enable the services
      ansible.builtin.systemd_service:
        name: "{{ item }}"
        state: started
        enabled: true
      loop: [containerd, kubelet]

    - name: See that CRI is served
      ansible.builtin.command: ctr plugins list id==cri
      register: cri
      changed_when: false
      failed_when: "'ok' not in cri.stdout.split()"
