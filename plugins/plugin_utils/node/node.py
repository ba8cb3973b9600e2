"""What a check sees: the facts that all topics share, the operator's intent, and the version being judged."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Generic, NotRequired, TypedDict, TypeVar, cast

from ...module_utils.node.kubelet_launch import DEFAULT_ROOT
from ...module_utils.node.network import Network
from ...module_utils.node.platforms import KUBEADM, OPENSHIFT, PLATFORMS, Area, Platform
from ...module_utils.node.system import System
from ..model.errors import TimedOut, Undecidable
from ..model.intent import Intent, Sourced
from ..model.version import Version
from .kubelet import schema, versions
from .kubelet.config import Config, flag_of, is_from_flag, lookup
from .kubelet.facts import KubeletFacts
from .runtime.facts import RuntimeFacts

F = TypeVar("F")

# What Kubespray will write into the configuration of a kubelet.
_KUBESPRAY_SETTINGS = {
    "failSwapOn": "kubelet_fail_swap_on",
    "protectKernelDefaults": "kubelet_protect_kernel_defaults",
}


class Facts(TypedDict):
    sections: dict[str, Any]
    """`system`, `kubelet`, `runtime`, `network`, and one for each topic."""
    unknown: dict[str, str]
    """Why a section is not there."""
    timed_out: NotRequired[list[str]]
    """Those of them for which the node was too slow."""


@dataclass(frozen=True)
class Section(Generic[F]):
    """A key of the facts, and the type of what stands under it."""

    name: str


SYSTEM = Section[System]("system")
KUBELET = Section[KubeletFacts]("kubelet")
RUNTIME = Section[RuntimeFacts]("runtime")
NETWORK = Section[Network]("network")


@dataclass(frozen=True)
class Node:
    """Any property raises Undecidable if what it rests on could not be read."""

    facts: Facts
    intent: Intent = field(default_factory=Intent)
    future_version: Version | None = None
    """Set while judging an upgrade."""
    after_boot: bool = False
    """Set while judging unit files that systemd will read only at the next boot."""

    @classmethod
    def unseen(cls, intent: Intent | None = None) -> Node:
        return cls(Facts(sections={}, unknown={}), intent or Intent())

    def has(self, section: Section[Any]) -> bool:
        return section.name in self.facts["sections"]

    def section(self, section: Section[F]) -> F:
        if not self.has(section):
            kind = TimedOut if section.name in self.facts.get("timed_out", ()) else Undecidable
            raise kind(self.facts["unknown"].get(section.name, f"these facts have no '{section.name}'"))
        return cast(F, self.facts["sections"][section.name])

    @property
    def system(self) -> System:
        return self.section(SYSTEM)

    @property
    def kubelet(self) -> KubeletFacts:
        return self.section(KUBELET)

    @property
    def runtime(self) -> RuntimeFacts:
        return self.section(RUNTIME)

    @property
    def network(self) -> Network:
        return self.section(NETWORK)

    @property
    def name(self) -> str:
        """The one under which its kubelet registers, unless a cloud provider chooses another."""
        return (self.flag("hostname-override") or self.system["hostname"]).strip().lower()

    @property
    def container(self) -> str | None:
        return self.system["container"]

    @property
    def platform(self) -> str:
        """The container's manager."""
        return self.system["platform"] or self.container or ""

    @property
    def kube_platform(self) -> Platform:
        return PLATFORMS[self.kubelet["distribution"] or self.kubelet.get("platform") or KUBEADM.name]

    @property
    def distribution(self) -> Platform | None:
        """The platform, if it runs this node's kubelet under a unit of its own."""
        return self.kube_platform if self.kubelet["distribution"] else None

    def platform_owns(self, area: Area) -> bool:
        """A runtime that a distribution is only pointed at stays the operator's."""
        is_foreign = area == "runtime" and self.distribution and self.has(RUNTIME) and self.runtime["name"]
        return area in self.kube_platform.owns and not is_foreign

    @property
    def renews_at_start(self) -> bool:
        layout = self.kube_platform.layout
        return layout is not None and layout.renews_at_start

    @property
    def unit_holds_datastore(self) -> bool:
        """To start or stop its kubelet's unit is to start or stop a control plane."""
        return self.has(KUBELET) and bool(self.kubelet.get("server"))

    @property
    def is_bare_controller(self) -> bool:
        """It serves a control plane, and is meant to have no kubelet."""
        return self.unit_holds_datastore and self.kubelet["state"] == "absent"

    @property
    def has_kubelet(self) -> bool:
        """False until an installer has configured one. Such a node is judged on prerequisites."""
        return self.kubelet["state"] not in ("absent", "unjoined")

    @property
    def awaits_installer(self) -> bool:
        """The installer is about to write the kubelet's settings. One that is down is judged on why it is."""
        is_rewritten = self.intent.installing and self.intent.in_kubespray_groups and self.kubelet_is_running
        return not self.has_kubelet or is_rewritten

    @property
    def kubelet_is_running(self) -> bool:
        return self.kubelet["state"] == "running"

    @property
    def is_in_service(self) -> bool:
        """Pods outlive their kubelet, etcd among them, and only a kubelet brings them back after a reboot."""
        return self.kubelet_is_running or self.kubelet["has_surviving_pods"]

    @property
    def config(self) -> Config | None:
        """None with no kubelet, or behind a wrapper script."""
        return self.kubelet["config_at_boot" if self.after_boot else "config"]

    @property
    def version(self) -> Version | None:
        return self.future_version or self.installed

    @property
    def installed(self) -> Version | None:
        if self.config and self.config["version"]:
            return Version.parse(self.config["version"])
        if self.distribution:
            return None
        return Version.parse(str(self.intent.variables.get("kube_version")))

    @property
    def root_dir(self) -> str:
        return self.config["root_dir"] if self.config else DEFAULT_ROOT

    def has_reached(self, release: tuple[int, int]) -> bool:
        """False if the version is not known."""
        return self.version is not None and self.version >= release

    def flag(self, name: str) -> str | None:
        flag = flag_of(self.config, name) if self.config else None
        return flag["value"] if flag else None

    def setting(self, key: str) -> Any:
        """Return the effective value of a dotted key of the kubelet's configuration."""
        return self.sourced_setting(key).value

    def sourced_setting(self, key: str) -> Sourced:
        default = Sourced(versions.default_of(key, self.version), "the kubelet's default")
        if self.awaits_installer and key in _KUBESPRAY_SETTINGS:
            return self.intent.kubespray(_KUBESPRAY_SETTINGS[key]) or default
        if not self.has_kubelet:
            return default
        if self.config is None and (layout := self.kube_platform.layout):
            # Facts of release 1.0 hold no effective configuration of a distribution.
            known = {**layout.settings, **(self.kubelet["stated"]["settings"] if self.kubelet["stated"] else {})}
            return Sourced(known[key], self.kube_platform.title) if key in known else default
        if self.config is None:
            raise Undecidable("the kubelet's unit starts a wrapper, which hides its command line")
        value, origin = lookup(self.config["settings"], key), self.config["origins"].get(key, "")
        if self.config["problems"] and not is_from_flag(origin):
            problem = self.config["problems"][0]
            raise Undecidable(f"the kubelet's configuration is {problem['kind']} ({problem['where']})")
        is_too_new = self.version is not None and self.version < schema.added_in(key) and not is_from_flag(origin)
        return default if value is None or is_too_new else Sourced(value, origin)

    @property
    def proxy_mode(self) -> Sourced:
        if self.intent.proxy_mode:
            return Sourced(self.intent.proxy_mode, "kubeready_proxy_mode")
        if (removed := self.intent.stated("kube_proxy_remove")) and removed.value:
            return Sourced("none", removed.source)
        if stated := self.intent.stated("kube_proxy_mode"):
            return stated
        if self.network["proxy_mode"]:
            return Sourced(self.network["proxy_mode"], self.network["proxy_mode_source"])
        return self.intent.kubespray("kube_proxy_mode") or Sourced("iptables", "kube-proxy's default")

    @property
    def forwards_per_interface(self) -> bool:
        """OVN does, and may keep net.ipv4.ip_forward off on purpose. After a boot its port has yet to be made."""
        forwards = self.network.get("ovn_forwards")
        return self.has(KUBELET) and self.kube_platform is OPENSHIFT if forwards is None else forwards

    @property
    def network_plugin(self) -> Sourced:
        """The value is None where nothing says which plugin it will be."""
        if self.intent.network_plugin:
            return Sourced(self.intent.network_plugin, "kubeready_network_plugin")
        if stated := self.intent.stated("kube_network_plugin"):
            return stated
        if self.network.get("ovn_forwards") is not None:
            return Sourced("ovn-kubernetes", "the interface ovn-k8s-mp0")
        # Multus only hands a pod on to the plugin of another file.
        for config in sorted(self.network["cni_configs"], key=lambda each: "multus" in "".join(each["types"][:1])):
            if config["types"] and config["types"][0] != "loopback":
                # Canal is Calico's plugin on flannel's network.
                name = "canal" if "canal" in config["path"] else config["types"][0].removesuffix("-cni")
                return Sourced(name, config["path"])
        return self.intent.kubespray("kube_network_plugin") or Sourced(None, "no CNI configuration yet")
