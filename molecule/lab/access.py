"""The SSH configuration and the Ansible inventory that lead to the VM and its guests."""

from .paths import INVENTORY, SSH_CONFIG, SSH_KEY, socket_dir

VM_HOST = "node"
GUEST_ADDRESSES = {"lxc-node": "10.0.3.2", "lxc-node-2": "10.0.3.3", "docker-node": "172.17.0.2"}


def write_access_files(port: int) -> None:
    guests = "".join(
        f"Host {name}\n  HostName {address}\n  ProxyJump {VM_HOST}\n" for name, address in GUEST_ADDRESSES.items()
    )
    # The default key exchange takes seconds on an emulated CPU.
    SSH_CONFIG.write_text(f"""\
Host {VM_HOST}
  HostName 127.0.0.1
  Port {port}
{guests}Host *
  User root
  IdentityFile "{SSH_KEY}"
  IdentitiesOnly yes
  BatchMode yes
  StrictHostKeyChecking no
  UserKnownHostsFile /dev/null
  LogLevel ERROR
  KexAlgorithms curve25519-sha256
  ServerAliveInterval 15
  ServerAliveCountMax 4
  ControlMaster auto
  ControlPath {socket_dir()}/ssh-%r@%n
  ControlPersist 10m
""")
    INVENTORY.write_text(f"""\
{VM_HOST}

[all:vars]
ansible_ssh_args=-F "{SSH_CONFIG}"
ansible_pipelining=true
ansible_timeout=60
ansible_python_interpreter=/usr/bin/python3
""")
