"""The least that each platform needs to be told. The placeholders are filled in by the check that uses them."""

from __future__ import annotations

_LXC_KMSG = "`lxc.mount.entry{0} /dev/kmsg dev/kmsg none bind,create=file` and `lxc.cgroup2.devices.allow{0} c 1:11 r`"
_LXC_DEVICE = "{device} {inside} none bind,create=file`"

PASS_KMSG = {
    "lxc": _LXC_KMSG.format(" ="),
    "proxmox": _LXC_KMSG.format(":"),
    "lxd": "`lxc config device add NAME kmsg unix-char path=/dev/kmsg`",
    "incus": "`incus config device add NAME kmsg unix-char path=/dev/kmsg`",
    "docker": "`docker run --device /dev/kmsg --cap-add SYSLOG`",
    "podman": "`podman run --device /dev/kmsg --cap-add SYSLOG`",
    "systemd-nspawn": "`--bind=/dev/kmsg --property='DeviceAllow=/dev/kmsg r' --capability=CAP_SYSLOG`",
}
PASS_DEVICE = {
    "lxc": f"`lxc.mount.entry = {_LXC_DEVICE}",
    "proxmox": f"`lxc.mount.entry: {_LXC_DEVICE}",
    **dict.fromkeys(("lxd", "incus"), f"`lxc.mount.entry = {_LXC_DEVICE} in raw.lxc"),
    **dict.fromkeys(("docker", "podman"), "`--device {device}`"),
    "systemd-nspawn": "`Bind={device}` in its .nspawn file",
}
HIDE_SWAP = {
    "lxc": "`lxc.cgroup2.memory.swap.max = 0`, with lxcfs",
    "proxmox": "`swap: 0`",
    **dict.fromkeys(("lxd", "incus"), "`limits.memory.swap=false`, with a `limits.memory`"),
}
SET_SYSCTL = {
    "lxc": "`lxc.sysctl.{key} = 1`",
    # Proxmox drops an lxc.sysctl line for any key but those of IPC.
    "proxmox": "`lxc.include: FILE`, where that file has `lxc.sysctl.{key} = 1`, or with `lxc.mount.auto: proc:rw`",
    **dict.fromkeys(("lxd", "incus"), "`linux.sysctl.{key}=1`"),
    **dict.fromkeys(("docker", "podman"), "`--sysctl {key}=1`"),
}
