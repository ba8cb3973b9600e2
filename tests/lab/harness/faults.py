"""Scripts for the faults that many tests share."""

from lab.paths import PROJECT

CONTAINERD_CONFIG = "/etc/containerd/config.toml"
# Takes effect when containerd next starts.
DISABLE_CRI = f"""sed -i '1i disabled_plugins = ["io.containerd.grpc.v1.cri"]' {CONTAINERD_CONFIG}\n"""
RESTART_CONTAINERD = "systemctl restart containerd || true\n"
CRI_OFF = f"{DISABLE_CRI}systemctl restart containerd\n"
# Those of the scenario `vm`.
FIVE_FAULTS = [(PROJECT / "molecule" / name).read_text() for name in ("pattern/own_faults.sh", "vm/kernel_faults.sh")]


def swap_file(path: str = "/swap.img") -> str:
    """It is neither on nor in fstab."""
    return f"fallocate -l 16M {path}; chmod 600 {path}; mkswap -q {path}; "
