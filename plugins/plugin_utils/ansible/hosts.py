"""Ansible's inventory and host patterns."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from ansible.plugins.loader import lookup_loader

from ..fleet.selection import Groups, Inventory, Pattern
from ..model.errors import BadInput, Undecidable
from ..model.patterns import exactly
from .private import Plugin, split_host_pattern
from .variables import Variables

VariablesOf = Callable[[str], Variables]


def inventory_of(plugin: Plugin, groups: Groups, within_limit: Collection[str], variables_of: VariablesOf) -> Inventory:
    def match(pattern: Pattern, groups: Groups) -> list[str]:
        names = set(groups["all"])
        terms = [str(term) for term in (pattern if isinstance(pattern, list) else [pattern])]
        lookup = lookup_loader.get("ansible.builtin.inventory_hostnames", loader=plugin.loader, templar=plugin.templar)
        found = lookup.run([exactly(term) if term in names else term for term in terms], variables={"groups": groups})
        return list(map(str, found))

    def hypervisor_of(host: str) -> str | None:
        with contextlib.suppress(Undecidable):
            return str(variables_of(host).get("kubeready_container_host") or "").strip() or None
        return None

    def why_unloadable(host: str) -> str | None:
        try:
            variables_of(host)
        except Undecidable as error:
            return str(error)
        return None

    return Inventory(groups, set(within_limit), match, hypervisor_of, why_unloadable)


def speakers(plugin: Plugin, play_variables: Mapping[str, Any]) -> list[str]:
    """Return the hosts on which a task may run for the whole run, the fittest first.

    Ansible loads the variables of each host in a play, and dies of a locked file. So that play has only chosen hosts,
    and of them only those that load. It has more than one, since some may have failed in an earlier play.
    """
    within_limit = play_variables["ansible_play_hosts_all"]
    if "hostvars" not in play_variables:
        return list(within_limit)

    def variables_of(host: str) -> Variables:
        return Variables.of_host(host, plugin.templar, play_variables["hostvars"], play_variables)

    def loaded(hosts: Sequence[str]) -> Iterator[tuple[str, Variables]]:
        for host in hosts:
            with contextlib.suppress(Undecidable):
                yield host, variables_of(host)

    def sees(variables: Variables, pattern: Pattern | None) -> bool:
        return not variables.fault("kubeready_hosts") and variables.get("kubeready_hosts") == pattern

    # Where there is no choosing, the task is left to say why.
    with contextlib.suppress(BadInput, Undecidable):
        pattern = next((variables.get("kubeready_hosts") for _, variables in loaded(within_limit)), None)
        chosen = inventory_of(plugin, play_variables["groups"], within_limit, variables_of).select(pattern)
        is_faulty = {host: bool(own.fault("kubeready_")) for host, own in loaded(chosen) if sees(own, pattern)}
        if is_faulty:
            return sorted(is_faulty, key=is_faulty.__getitem__)
    return [host for host, _ in loaded(within_limit)] or list(within_limit)


def is_choice(pattern: Pattern | None, limit: str | None) -> bool:
    """Tell whether the operator named the hosts. Leaving some out, or retrying those that failed, names none."""

    def picked(text: Pattern | None) -> list[str]:
        return [term for term in split_host_pattern(text or []) if not term.startswith(("!", "@"))]

    return bool(picked(pattern)) or any(term not in ("all", "*") for term in picked(limit))
