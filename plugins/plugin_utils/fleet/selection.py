"""Which hosts a playbook works on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..model.errors import BadInput
from ..model.kubespray import LEGACY_GROUPS, NODE_GROUPS
from .run_store import RunStore, Slot

Groups = Mapping[str, Sequence[str]]
Pattern = str | list[str]


class Selection:
    """What the first task of a playbook chose."""

    def __init__(self, store: RunStore) -> None:
        self.within_limit = Slot[list[str]](store, "selection.within_limit")
        self.hosts = Slot[list[str]](store, "selection.hosts")
        self.ungrouped = Slot[list[str]](store, "selection.ungrouped")
        """Those that Kubespray puts in k8s_cluster only when it runs."""
        self.is_named = Slot[bool](store, "selection.is_named")
        """Whether the operator named the hosts."""

    def begin(self, within_limit: list[str]) -> None:
        """Should the task be skipped, the choice of an earlier playbook must not stand in for it."""
        self.within_limit.put(within_limit)
        self.hosts.clear()
        self.ungrouped.clear()


@dataclass(frozen=True)
class Inventory:
    stated_groups: Groups
    within_limit: Collection[str]
    match: Callable[[Pattern, Groups], list[str]]
    hypervisor_of: Callable[[str], str | None]
    why_unloadable: Callable[[str], str | None]
    """Ansible dies of such a host in a play, as of one whose `host_vars` are in a locked vault."""

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        return with_kubespray_groups(self.stated_groups)

    def select(self, pattern: Pattern | None) -> list[str]:
        if pattern is None and not self.groups["all"]:
            raise BadInput(
                "the inventory has no host: name one with -i, or use `-i localhost, -c local` for this machine"
            )
        if pattern in ("", []):
            raise BadInput("kubeready_hosts is empty, so it matches no host")
        pattern = pattern or ("k8s_cluster" if self.groups.get("k8s_cluster") else "all")
        matches = self.match(pattern, self.groups)
        if not matches:
            raise BadInput(f"kubeready_hosts: '{pattern}' matches no host of the inventory")
        if hosts := [host for host in matches if host in self.within_limit]:
            return hosts
        raise BadInput(f"no host is in both '{pattern}' and --limit; name the hosts with kubeready_hosts")

    def ungrouped(self, hosts: Sequence[str]) -> list[str]:
        added = set(self.groups.get("k8s_cluster", [])) - set(self.stated_groups.get("k8s_cluster", []))
        return [host for host in hosts if host in added]

    def control_planes(self) -> dict[str, list[str]]:
        """Return each with the groups that make it one."""
        found: dict[str, list[str]] = {}
        for group in ("kube_control_plane", "etcd"):
            for host in self.groups.get(group, []):
                found.setdefault(str(host), []).append(group)
        return found

    def guests_by_hypervisor(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for host in self.groups["all"]:
            if hypervisor := self.hypervisor_of(host):
                found.setdefault(hypervisor, []).append(str(host))
        return found


def with_kubespray_groups(groups: Groups) -> dict[str, list[str]]:
    """Add the groups that Kubespray makes only when it runs: k8s_cluster, and the present names of old ones."""
    members = {name: dict.fromkeys(hosts) for name, hosts in groups.items()}
    for name, hosts in groups.items():
        current = LEGACY_GROUPS.get(name, name)
        if current in NODE_GROUPS:
            for group in (current, "k8s_cluster"):
                members.setdefault(group, {}).update(dict.fromkeys(hosts))
    return {name: list(hosts) for name, hosts in members.items()}
