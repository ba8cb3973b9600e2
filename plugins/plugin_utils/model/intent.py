"""What the operator means this node to be, from our variables and from Kubespray's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .errors import Undecidable
from .findings import Waiver
from .kubespray import DEFAULTS, FORMER_NAMES
from .version import Version


class Sourced(NamedTuple):
    value: Any
    source: str


@dataclass(frozen=True)
class Intent:
    target: Version | None = None
    proxy_mode: str | None = None
    network_plugin: str | None = None
    donor: str | None = None
    hypervisor: str | None = None
    waivers: Mapping[str, Waiver] = field(default_factory=dict)
    """By finding id, those that have expired too."""
    in_kubespray_groups: bool = False
    variables: Mapping[str, Any] = field(default_factory=dict)
    """Those of Kubespray's variables that the inventory sets."""
    unreadable: frozenset[str] = frozenset()
    """Those that it sets to a template that only Kubespray can resolve."""
    groups: frozenset[str] = frozenset()
    """The host's own, by their present names."""
    host_name: str = ""
    reach: tuple[str, ...] = ()
    """The arguments by which Ansible's commands find this host."""
    by_command: bool = False
    """The run was started by the command `kubeready`, so what to type next is spelled with that."""
    kubeconfig: str | None = None
    group_sizes: Mapping[str, int] = field(default_factory=dict)
    installing: bool = False
    """These two are set for `preflight` alone."""

    def stated(self, name: str) -> Sourced | None:
        """Return a Kubespray variable, if the inventory sets it."""
        if name in self.unreadable:
            raise Undecidable(f"the inventory's {name} cannot be resolved outside Kubespray; give it a plain value")
        if name in self.variables:
            return Sourced(self.variables[name], f"inventory variable {name}")
        return self.stated(FORMER_NAMES[name]) if name in FORMER_NAMES else None

    def can_read(self, name: str) -> bool:
        if name in FORMER_NAMES and name not in self.variables and not self.can_read(FORMER_NAMES[name]):
            return False
        return name not in self.unreadable

    def kubespray(self, name: str) -> Sourced | None:
        """Return a Kubespray variable, or its default on a host that Kubespray manages."""
        default = Sourced(DEFAULTS[name], f"Kubespray's default for {name}")
        return self.stated(name) or (default if self.in_kubespray_groups else None)
