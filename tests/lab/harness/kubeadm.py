"""The real kubeadm's preflight."""

import re

from lab.machine import Machine

# A dry run pulls no image, and a stated version asks no server.
_PREFLIGHT = """
kubeadm init phase preflight --dry-run --config <(cat <<YAML
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: $(kubeadm version -o short)
YAML
) 2>&1
"""


def kubeadm_errors(machine: Machine) -> set[str]:
    """Return the names of the checks that fail."""
    done = machine.run(_PREFLIGHT)
    output = done.stdout.decode()
    print(output)
    errors = set(re.findall(r"\[ERROR ([^\]]+)\]", output))
    assert bool(errors) == bool(done.returncode), output
    return errors
