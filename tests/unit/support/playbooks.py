"""Runs Ansible's own programs."""

import os
import subprocess
import sys
from pathlib import Path

from support.deprecations import assert_no_deprecation

PROJECT = Path(__file__).resolve().parents[3]
OWN_ANSIBLE = Path(sys.executable).parent
KUBESPRAYS_ANSIBLE = PROJECT / ".cache/kubespray-ansible/bin"
THIS_MACHINE = f"ansible_connection=local ansible_python_interpreter={sys.executable}"
NO_PYTHON = "ansible_connection=local ansible_python_interpreter=/nowhere/python3"


def command(directory, program, *arguments, collections=PROJECT / ".collections", programs=OWN_ANSIBLE, **streams):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    environment["ANSIBLE_INJECT_FACT_VARS"] = "false"
    if collections:
        environment["ANSIBLE_COLLECTIONS_PATH"] = str(collections)
    done = subprocess.run(
        [programs / program, *map(str, arguments)],
        cwd=directory,
        env={**environment, "ANSIBLE_HOME": str(directory / "home")},
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **streams},
        text=True,
        check=False,
    )
    assert_no_deprecation(done.stdout or "")
    return done
