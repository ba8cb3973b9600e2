"""The first task of each playbook: checks the input once, and chooses the hosts."""

from __future__ import annotations

from ..plugin_utils.action import NodeAction
from ..plugin_utils.errors import BadInput
from ..plugin_utils.hosts import is_choice, with_kubespray_groups
from ..plugin_utils.report.files import report_directory
from ..plugin_utils.report.query import compile_query
from ..plugin_utils.session import ModuleResult


class ActionModule(NodeAction):
    _requires_connection = False

    def perform(self) -> ModuleResult:
        self.options()
        inventory = self.variables["groups"]
        groups = with_kubespray_groups(inventory)
        pattern = self.variable("kubeready_hosts")
        if pattern is None and not groups["all"]:
            raise BadInput(
                "the inventory has no host: name one with -i, or use `-i localhost, -c local` for this machine"
            )
        if pattern in ("", []):
            raise BadInput("kubeready_hosts is empty, so it matches no host")
        hosts = self._matching(pattern or ("k8s_cluster" if groups.get("k8s_cluster") else "all"), groups)
        donor = self.options().intent.donor
        if donor and donor not in groups["all"]:
            raise BadInput(f"kubeready_containerd_donor: the inventory has no host '{donor}'")
        report_directory(self.variable("kubeready_report_dir"))
        if query := self.variable("kubeready_query"):
            compile_query(query)

        ungrouped = set(groups.get("k8s_cluster", [])) - set(inventory.get("k8s_cluster", []))
        self.store.put("hosts", "selected", hosts)
        self.store.put("hosts", "ungrouped", [host for host in hosts if host in ungrouped])
        self.store.put("hosts", "chosen", is_choice(pattern, self.variables.get("ansible_limit")))
        for shelf in ("queue", "halt"):
            self.store.clear(shelf)
        return {"changed": False}

    def _matching(self, pattern: str | list[str], groups: dict[str, list[str]]) -> list[str]:
        lookup = self._shared_loader_obj.lookup_loader.get(
            "ansible.builtin.inventory_hostnames", loader=self._loader, templar=self._templar
        )
        matches = lookup.run([pattern if isinstance(pattern, list) else str(pattern)], variables={"groups": groups})
        within_limit = set(self.variables["ansible_play_hosts_all"])
        hosts = [str(host) for host in matches if host in within_limit]
        if hosts:
            return hosts
        if matches:
            raise BadInput(f"no host is in both '{pattern}' and --limit; name the hosts with kubeready_hosts")
        raise BadInput(f"kubeready_hosts: '{pattern}' matches no host of the inventory")
