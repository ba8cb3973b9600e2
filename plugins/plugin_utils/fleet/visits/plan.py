"""The start of each playbook: checks the input once, and settles which hosts are visited."""

from __future__ import annotations

from ...model.errors import BadInput
from ...report.files import report_directory
from ...report.query import compile_query
from ..cluster.kubectl import Kubectl
from ..roll import Roll, batch_sizes
from ..run_store import RunStore
from ..selection import Inventory, Selection
from ..task import Task
from ..unexamined import Purpose
from .undoing import Undoing


def plan_run(task: Task, inventory: Inventory, purpose: Purpose, is_named: bool) -> dict[str, str]:
    """Return the chosen hosts that no play can have, each with the reason."""
    options = task.session.options
    if purpose in ("change", "rollback"):
        Kubectl.of(options)
    hosts = inventory.select(task.variable("kubeready_hosts"))
    for variable, host in (("containerd_donor", options.intent.donor), ("control_plane", options.control_plane)):
        if host and host not in inventory.groups["all"]:
            raise BadInput(f"kubeready_{variable}: the inventory has no host '{host}'")
    report_directory(task.variable("kubeready_report_dir"))
    if query := task.variable("kubeready_query"):
        compile_query(query)

    if purpose == "rollback":
        guests_of = inventory.guests_by_hypervisor()
        Undoing(task.store).begin(guests_of)
        # The log of `container_host` lies on the hypervisor.
        others = set(inventory.within_limit) - set(hosts)
        hosts += [name for name, guests in guests_of.items() if name in others and not set(guests).isdisjoint(hosts)]
    unloadable = {host: reason for host in hosts if (reason := inventory.why_unloadable(host))}
    hosts = [host for host in hosts if host not in unloadable]
    if not hosts:
        raise BadInput("; ".join(f"{host}: {reason}" for host, reason in unloadable.items()))
    selection = Selection(task.store)
    selection.hosts.put(hosts)
    selection.ungrouped.put(inventory.ungrouped(hosts))
    selection.is_named.put(is_named)
    Roll(task.store).begin(batch_sizes(options, len(hosts)), inventory.control_planes())
    return unloadable


def hosts_of_play(store: RunStore, name: str) -> list[str]:
    """`name` is the playbooks' word for the hosts of one of their plays."""
    if name in ("workers", "control_planes"):
        return Roll(store).queued(name)
    slots = {
        "selected": Selection(store).hosts,
        "ungrouped": Selection(store).ungrouped,
        "affected_guests": Undoing(store).affected_guests,
    }
    return slots[name].get() or []
