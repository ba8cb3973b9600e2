"""How a kubelet is started: its binary, its flags, and the raw files that they name."""

from __future__ import annotations

import os
import re
from typing import TypedDict

from ..change.state import last_good_of
from ..formats import flags
from ..host.errors import NodeError
from ..host.host import Host
from ..host.scrub import scrub
from ..host.service_command import BadLine, Command
from .files import RawFile, probe_file

DEFAULT_ROOT = "/var/lib/kubelet"
_KUBEADM_FLAGS = "/var/lib/kubelet/kubeadm-flags.env"
_NO_FILE = "/dev/null/none"
_COMPLAINT = re.compile(
    r"(?:unknown (?:\w+ )?(?:flag|command)|invalid argument|flag needs an arg|bad flag syntax).*?(?=\"?$)", re.M
)


class LaunchFlag(TypedDict):
    name: str
    value: str
    origin: str
    """file:line"""


class Launch(TypedDict):
    binary: str
    binary_found: bool
    version: str | None
    flags: list[LaunchFlag]
    flag_error: str | None
    """What the binary itself says against these flags."""
    missing_environment_files: list[str]
    bad_lines: list[BadLine]
    drop_ins_opted_in: bool
    """1.28 and 1.29 take --config-dir only with an environment variable."""
    config: RawFile | None
    drop_ins: list[RawFile] | None
    """None if --config-dir names a folder that is absent."""
    has_joined: bool
    """False while the kubelet is installed and waits for `kubeadm init` or `kubeadm join`."""
    last_good: RawFile


def is_kubelet(host: Host, argv: list[str]) -> bool:
    """A wrapper script might ignore --version and start a second kubelet, so only the real program counts."""
    if not argv or not os.path.basename(argv[0]).startswith(("kubelet", "hyperkube")):
        return False
    binary = _binary(host, argv)
    if not host.exists(binary):
        return True
    with open(host.path(binary), "rb") as file:
        return file.read(4) == b"\x7fELF"


def describe_launch(host: Host, command: Command) -> Launch:
    binary = _binary(host, command.argv)
    args = command.argv[1:]
    found = host.exists(binary)
    version, flag_error = ask_binary(host, binary, args) if found else (None, None)
    config, config_dir = flags.last(args, "config"), flags.last(args, "config-dir")
    return Launch(
        binary=binary,
        binary_found=found,
        version=version,
        flags=[
            LaunchFlag(
                name=flag.name,
                value=flag.value,
                origin=_locate(host, command.origins[flag.position + 1], args[flag.position]),
            )
            for flag in flags.parse(args)
        ],
        flag_error=flag_error,
        missing_environment_files=command.missing_files,
        bad_lines=list(command.bad_lines),
        drop_ins_opted_in="KUBELET_CONFIG_DROPIN_DIR_ALPHA" in command.environment,
        config=probe_file(host, config) if config else None,
        drop_ins=probe_drop_ins(host, config_dir) if config_dir else [],
        has_joined=_has_joined(host, args),
        last_good=probe_file(host, last_good_of("kubelet")),
    )


def ask_binary(host: Host, binary: str, args: list[str]) -> tuple[str | None, str | None]:
    """Return the version, and the binary's complaint about the flags. With --version it parses them and stops."""
    subcommand = [word for word in args[:1] if word == "kubelet"]
    rest = [word for word in args[len(subcommand) :] if not word.startswith("--version")]
    # --version goes first, where no flag that lacks its value can swallow it.
    done = host.run([binary, *subcommand, "--version", *rest])
    version = re.search(r"Kubernetes v(\S+)", done.out)
    if version:
        return version.group(1), None
    said = [line.strip() for line in (done.err + done.out).splitlines() if line.strip()]
    if not rest:
        raise NodeError(f"`{binary} --version` fails: {said[0] if said else f'exit code {done.code}'}")
    complaint = _COMPLAINT.search("\n".join(said))
    error = complaint.group().replace('\\"', '"') if complaint else (said or ["no message"])[-1]
    return ask_binary(host, binary, subcommand)[0], scrub(error)[:400]


def probe_flag_error(host: Host, binary: str, args: list[str]) -> str | None:
    return ask_binary(host, binary, _subcommand(binary) + args)[1]


def probe_gates(host: Host, binary: str, gates: dict[str, bool]) -> dict[str, str]:
    """Return the feature gates that the binary rejects, each with `unknown`, `locked` or `conflict`.

    It sets its gates, then fails to read a file that cannot exist, before any start-up work.
    """
    rejected: dict[str, str] = {}
    while left := [f"{name}={str(on).lower()}" for name, on in gates.items() if name not in rejected]:
        done = host.run([binary, *_subcommand(binary), f"--config={_NO_FILE}", f"--feature-gates={','.join(left)}"])
        if f"{_NO_FILE}: not a directory" in done.err:
            break
        found = dict.fromkeys(re.findall(r"unrecognized feature gate: ([\w./-]+)", done.err), "unknown")
        found.update(dict.fromkeys(re.findall(r"cannot set feature gate (\w+) to", done.err), "locked"))
        for clash in re.findall(r"\w+ is enabled, but depends on features that are disabled: \[.*?\]", done.err):
            found.update({name: "conflict" for name in re.findall(r"\w+", clash) if name in gates})
        if not found.keys() & gates.keys() - rejected.keys():
            raise NodeError(f"{binary} gives no verdict on its feature gates: {scrub(done.err.strip())[-200:]}")
        rejected.update(found)
    return rejected


def _subcommand(binary: str) -> list[str]:
    return ["kubelet"] if os.path.basename(binary).startswith("hyperkube") else []


def _binary(host: Host, argv: list[str]) -> str:
    return argv[0] if "/" in argv[0] else host.which(argv[0]) or argv[0]


def _locate(host: Host, path: str, word: str) -> str:
    pattern = re.compile(re.escape(word.partition("=")[0]) + r"(?![\w-])")
    numbers = [
        number
        for number, line in enumerate(host.lines(path), 1)
        if pattern.search(line) and not line.lstrip().startswith(("#", ";"))
    ]
    return f"{path}:{numbers[-1]}" if numbers else path


def probe_drop_ins(host: Host, directory: str) -> list[RawFile] | None:
    if not host.exists(directory):
        return None
    files: list[RawFile] = []
    for name in host.listdir(directory):
        path = os.path.join(directory, name)
        if os.path.isdir(host.path(path)) and not os.path.islink(host.path(path)):
            files += probe_drop_ins(host, path) or []
        elif name.endswith(".conf"):
            files.append(probe_file(host, path))
    return files


def _has_joined(host: Host, args: list[str]) -> bool:
    root = flags.last(args, "root-dir") or DEFAULT_ROOT
    traces = [flags.last(args, "kubeconfig"), _KUBEADM_FLAGS, f"{root}/pods", f"{root}/cpu_manager_state"]
    return any(host.exists(path) for path in traces if path)
