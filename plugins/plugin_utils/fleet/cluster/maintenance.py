"""Takes a node out of service for a disruptive fix, and gives it back."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from ...engine.session import Session
from ...model.account import Account
from ...model.errors import Refused
from ...node.node import RUNTIME, Node
from ...node.runtime.facts import is_serving
from . import node_object
from .eviction import evict_pods
from .kubectl import ApiDown, Kubectl
from .node_object import Machine, NodeObject


def can_evict(node: Node) -> bool:
    """A runtime that could not be asked may well work, and its pods with it."""
    was_asked = node.has(RUNTIME) and (node.runtime["cri"] or node.runtime["docker"])
    return node.kubelet_is_running and (not was_asked or is_serving(node.runtime))


@dataclass
class Maintenance:
    """In check mode it only reads."""

    kubectl: Kubectl
    session: Session
    account: Account
    machine: Machine
    _found: NodeObject | None = None
    _holds_cordon: bool = False

    @property
    def _drains(self) -> bool:
        return "drain" in self.session.options.allow

    def resume(self) -> bool:
        """Take over a cordon that an earlier run left, and tell whether there is one."""
        with contextlib.suppress(Refused):
            found = node_object.find(self.kubectl, self.machine)
            if found and found.has_our_cordon:
                self._found, self._holds_cordon = found, True
        return self._holds_cordon

    def begin(self, kubelet_works: bool) -> None:
        """Raise Refused unless the fix may go ahead. A node that is down loses nothing by going undrained."""
        try:
            self._found = node_object.find(self.kubectl, self.machine)
            if self._found is None and kubelet_works:
                raise Refused(f"the cluster of kubeready_kubeconfig has no node {self.machine.name}")
        except ApiDown as error:
            if self._drains and kubelet_works:
                raise Refused(f"{error}, so the node cannot be drained") from None
            self.account.notes.append(f"{'not cordoned, and ' * self._drains}not seen to be Ready: {error}")
            return
        if self._found is None:
            self.account.notes.append(f"the cluster has no node {self.machine.name}, so there is nothing to drain")
        elif self._drains:
            self._drain(self._found, kubelet_works and self._found.ready["status"] != "Unknown")

    def end(self, is_worse: bool, has_blocker: bool) -> None:
        """A node goes back if it is Ready, and either sound or no worse than when it last served."""
        if self._found is None:
            return
        name = self._found.name
        was_serving = self._found.ready["status"] == "True" and not self._found.has_our_cordon
        try:
            if not is_worse and (was_serving or not has_blocker):
                now = self._found
                if "fresh_ready" in self.account.proved_by:
                    now = node_object.find(self.kubectl, self.machine) or now
                elif not self.session.check_mode:
                    self.session.say(f"waiting up to {self.session.options.ready_timeout:.0f} s for a fresh Ready")
                    now = node_object.await_fresh_ready(self.kubectl, name, self.session.options.ready_timeout)
                    self.account.proved_by.insert(0, "fresh_ready")
                # Someone may have lifted ours and set their own meanwhile.
                self._holds_cordon &= now.has_our_cordon or self.session.check_mode
                self._lift_cordon(name)
        except Refused as error:
            self.account.errors.append(f"verification: {error}")
        self.abandon()

    def abandon(self) -> None:
        if self._found and self._holds_cordon:
            self.account.notes.append(
                f"{self._found.name} stays cordoned; once it is sound, remediate with kubeready_allow=drain lifts that"
            )

    def _drain(self, found: NodeObject, evicts: bool) -> None:
        name, is_real = found.name, not self.session.check_mode
        self._holds_cordon = found.has_our_cordon
        if not found.is_cordoned:
            if is_real:
                node_object.set_cordon(self.kubectl, name, True)
            self._holds_cordon = True
            self.account.add([f"cordon {name}"], "drain", ["drain"])
        elif not found.has_our_cordon:
            self.account.notes.append(f"someone else cordoned {name}, so it stays cordoned")
        if not evicts:
            self.account.notes.append(f"no pod was evicted from {name}: a kubelet that is down cannot finish that")
            return
        try:
            if is_real:
                self.session.say(f"waiting up to {self.session.options.drain_timeout:.0f} s for its pods to leave")
                evict_pods(self.kubectl, name, self.session.options)
        except Refused:
            with contextlib.suppress(Refused):
                if not found.is_cordoned:
                    self._lift_cordon(name)
            self.abandon()
            self._found = None
            raise
        self.account.add([f"evict the pods of {name}"], "drain", ["drain"])

    def _lift_cordon(self, name: str) -> None:
        if self._holds_cordon:
            if not self.session.check_mode:
                node_object.set_cordon(self.kubectl, name, False)
            self._holds_cordon = False
            self.account.add([f"uncordon {name}"], "drain", ["drain"])
