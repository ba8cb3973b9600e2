"""The VM or one of its guests, seen through SSH."""

import secrets
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import PurePosixPath

from .access import VM_HOST
from .errors import LabError
from .paths import PACKAGE, SSH_CONFIG, socket_dir


@dataclass(frozen=True)
class KubeletOutcome:
    """How one start of the kubelet ended: `up`, `exited`, or `stuck` if neither came in time."""

    state: str
    log: str

    @property
    def up(self) -> bool:
        return self.state == "up"

    def says(self, text: str) -> bool:
        """Case and the backslashes before quotes vary by release, so neither counts."""
        return text.lower() in self.log.replace("\\", "").lower()

    def __str__(self) -> str:
        return "\n".join([f"kubelet {self.state}:", *self.log.splitlines()[-15:]])


def close_connections() -> None:
    """Drop the shared SSH connections, which neither a reboot nor a snapshot keeps."""
    for control_path in socket_dir().glob("ssh-*"):
        subprocess.run(["ssh", "-S", control_path, "-O", "exit", VM_HOST], capture_output=True, check=False)
        control_path.unlink(missing_ok=True)


class Machine:
    def __init__(self, name: str = VM_HOST) -> None:
        self.name = name

    def run(self, script: str, *, stdin: bytes = b"", timeout: float = 300) -> subprocess.CompletedProcess[bytes]:
        """Run a bash script as root. It stops at the first command that fails."""
        command = ["ssh", "-F", str(SSH_CONFIG), self.name, f"set -e\n{script}"]
        return subprocess.run(command, input=stdin, capture_output=True, timeout=timeout, check=False)

    def sh(self, script: str, *, stdin: bytes = b"", timeout: float = 300) -> str:
        """Like `run`, but return the output and raise on failure."""
        done = self.run(script, stdin=stdin, timeout=timeout)
        output = done.stdout.decode(errors="replace")
        if done.returncode:
            errors = done.stderr.decode(errors="replace")
            raise LabError(f"{self.name}: exit {done.returncode} from {script[:200]!r}\n{output}{errors}")
        return output

    def succeeds(self, script: str) -> bool:
        return self.run(script).returncode == 0

    def run_script(self, name: str, *arguments: object) -> str:
        """Run a file of scripts/."""
        words = shlex.join(map(str, arguments))
        return self.sh(f": {name}; set -- {words}\n{(PACKAGE / 'scripts' / name).read_text()}", timeout=600)

    def put(self, path: str, content: str | bytes, mode: int = 0o644) -> None:
        folder, target = shlex.quote(str(PurePosixPath(path).parent)), shlex.quote(path)
        data = content.encode() if isinstance(content, str) else content
        self.sh(f"mkdir -p {folder}; cat > {target}; chmod {mode:o} {target}", stdin=data)

    def install_package(self, package: str) -> None:
        """Install from the image's own apt repository."""
        self.sh(f"DEBIAN_FRONTEND=noninteractive apt-get install -y -o Dpkg::Use-Pty=0 {package}")

    def wait_until(self, script: str, timeout: int = 120) -> None:
        self.sh(f"until {{ {script}\n}}; do ((SECONDS < {timeout})) || exit 1; sleep 0.5; done", timeout=timeout + 60)

    def boot_id(self) -> str:
        """Changes at each start, also of a guest, which shares the kernel's boot id but not its first process."""
        return self.sh("cat /proc/sys/kernel/random/boot_id; cut -d' ' -f22 /proc/1/stat")

    def wait_for_boot(self, previous_boot_id: str = "", timeout: float = 300) -> None:
        deadline = time.monotonic() + timeout
        while not self._has_booted_since(previous_boot_id):
            if time.monotonic() > deadline:
                raise LabError(f"{self.name} did not boot within {timeout} s; see console.log in the lab's cache")
            time.sleep(0.5)
        # "degraded" counts as booted: many tests break a unit on purpose.
        self.run("systemctl is-system-running --wait")

    def _has_booted_since(self, previous_boot_id: str) -> bool:
        # QEMU accepts a forwarded connection long before the guest can, so ask briefly and often.
        probe = ["ssh", "-F", str(SSH_CONFIG), "-o", "ConnectTimeout=3", self.name, "true"]
        if subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode:
            return False
        try:
            return self.boot_id() != previous_boot_id
        except LabError:
            return False

    def reboot(self) -> None:
        """Reboot cleanly, and return once systemd has started every unit."""
        previous_boot_id = self.boot_id()
        # Once sshd is stopped, no new connection can reach the system that is going down.
        self.run("systemctl stop ssh; systemctl --no-block reboot")
        close_connections()
        self.wait_for_boot(previous_boot_id)

    def kubelet_outcome(self, timeout: int = 120) -> KubeletOutcome:
        """Follow the kubelet's current start, or its next one, without interfering."""
        state, _, log = self.run_script("watch-kubelet.sh", timeout).partition("\n")
        return KubeletOutcome(state, log)

    def restart_kubelet(self, timeout: int = 120) -> KubeletOutcome:
        self.sh("systemctl daemon-reload; systemctl restart kubelet")
        return self.kubelet_outcome(timeout)

    def start_pod(self, timeout: int = 180) -> str:
        """Start a new static pod and return its name. Raises unless containerd runs it in time."""
        name = f"pod-{secrets.token_hex(4)}"
        self.run_script("start-pod.sh", name, timeout)
        return name
