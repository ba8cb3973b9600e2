"""Many names for an sshd on this machine's loopback. An audit changes nothing, so it may meet this machine."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lab.host import run

from .timing import AUDIT, MITOGEN, PING, Play, Row, at_most, medians

FEW, MANY = 20, 200


def measure(rounds: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, _sshd(Path(scratch)) as port:
        few, many = (_inventory(Path(scratch), port, count) for count in (FEW, MANY))
        plays = {
            "ping": Play(PING, many),
            "many": Play(AUDIT, many, f"{MANY} hosts: {MANY} "),
            "few": Play(AUDIT, few, f"{FEW} hosts: {FEW} "),
        }
        plays["ping"].seconds()
        taken = medians(plays, rounds)
    yield at_most(f"`audit` of {MANY} hosts, beside `ping`", taken["many"], taken["ping"], 1.8)
    each, each_of_few = taken["many"] / MANY, taken["few"] / FEW
    measured = f"{each:.2f} s beside {each_of_few:.2f} s: {each / each_of_few - 1:+.0%}"
    yield Row(f"Its cost per host, beside that of {FEW}", measured, "within 20%", abs(each / each_of_few - 1) <= 0.2)


def measure_mitogen(rounds: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, _sshd(Path(scratch)) as port:
        inventory = _inventory(Path(scratch), port, FEW)
        audit = Play(AUDIT, inventory, f"{FEW} hosts: {FEW} ")
        plain = {"Ansible's default SSH": replace(audit, settings={"ANSIBLE_PIPELINING": "0"}), "pipelining": audit}
        Play(PING, inventory).seconds()
        taken = medians({**plain, "mitogen": replace(audit, settings=MITOGEN)}, rounds)
    for name in plain:
        yield at_most(f"`audit` of {FEW} hosts under Mitogen, beside {name}", taken["mitogen"], taken[name], 1)


@contextmanager
def _sshd(folder: Path) -> Iterator[int]:
    program = shutil.which("sshd", path=f"/usr/sbin:{os.defpath}")
    if program is None:
        # Its package may also start a server for the whole network, which is not for a benchmark to decide.
        raise SystemExit("the benchmark needs sshd: install openssh-server")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    for key in ("host", "user"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    settings = [f"ListenAddress 127.0.0.1:{port}", f"HostKey {folder}/host", f"AuthorizedKeysFile {folder}/user.pub"]
    settings += [
        "PidFile none",
        "StrictModes no",
        "AuthenticationMethods publickey",
        "MaxStartups 500",
        "LogLevel ERROR",
    ]
    (folder / "sshd_config").write_text("\n".join(settings))
    with subprocess.Popen([program, "-D", "-e", "-f", folder / "sshd_config"]) as server:
        try:
            time.sleep(1)
            yield port
        finally:
            for control in folder.glob("cp-*"):
                subprocess.run(["ssh", "-S", control, "-O", "exit", "any"], capture_output=True, check=False)
            server.terminate()


def _inventory(folder: Path, port: int, count: int) -> Path:
    """Each host has a connection of its own, which stays open as in any run of some length."""
    options = (
        "-C -o ControlMaster=auto -o ControlPersist=30m -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"
    )
    inventory = folder / f"{count}.ini"
    inventory.write_text(f"""\
host-[001:{count:03}]

[all:vars]
ansible_host=127.0.0.1
ansible_port={port}
ansible_timeout=60
ansible_private_key_file={folder}/user
ansible_python_interpreter={sys.executable}
ansible_ssh_args=-F /dev/null {options} -o ControlPath={folder}/cp-{{{{ inventory_hostname }}}}
""")
    return inventory
