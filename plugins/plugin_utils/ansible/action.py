"""The base of every action plugin, and the one way to run a module without leaking what it reads."""

from __future__ import annotations

import contextlib
import gc
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, get_args

from ansible import constants
from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ...module_utils.change.run_id import FIX_ARGUMENTS
from ...module_utils.host.scrub import scrub
from ..engine.options import Options, read_options
from ..engine.remedies import run_remedy
from ..engine.session import Session
from ..engine.spelling import misspelt_network_plugin, misspelt_variables
from ..fleet.collected import Collected
from ..fleet.run_store import RunStore
from ..fleet.task import Task
from ..fleet.unexamined import Purpose, unexamined
from ..model.errors import BadInput, Refused, Undecidable, Unreachable
from ..model.fixer import Fixer, Remedy
from ..model.intent import Intent
from ..node.access import CannotAudit
from ..node.procedure import ModuleResult
from ..report.entry import Entry
from .command_line import refuse_stray_words
from .private import Action, command_line_option
from .probe_code import PROBE_ARGUMENTS
from .terminal import IS_UNDER_COMMAND, progress, warn
from .variables import Variables, plain

INTENT_ARGUMENTS = {
    "target_version": {"type": "raw"},
    "proxy_mode": {"type": "str"},
    "network_plugin": {"type": "str"},
}
PURPOSE_ARGUMENT = {"purpose": {"type": "str", "choices": list(get_args(Purpose)), "default": "audit"}}
RESTART_ARGUMENT = {"restart": {"type": "bool", "default": False}}
_NO_ROOM = re.compile(
    "No space left on device|No usable temporary directory|Failed to create temporary directory|failed to transfer file"
)
_IN_MEMORY = "/dev/shm"

# Ansible forks a worker for each host and task. Patterns that are compiled here are not compiled in each of them.
scrub("any text")


class NodeAction(Action):
    ARGUMENTS: ClassVar[Mapping[str, Any]] = {}

    def perform(self) -> ModuleResult:
        raise NotImplementedError

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> ModuleResult:
        super().run(tmp, task_vars)  # type: ignore[no-untyped-call, unused-ignore]
        self.variables = task_vars or {}
        self.host_name = str(self.variables.get("inventory_hostname"))
        self.arguments: dict[str, Any] = plain(self.validate_argument_spec(dict(self.ARGUMENTS))[1])
        self.store = store_of_this_run()
        try:
            refuse_stray_words(command_line_option("extra_vars"))
            return self.perform()
        except BadInput as error:
            Collected(self.store).wrong_input.put(str(error))
            return {"failed": True, "changed": False, "msg": f"{str(error).rstrip('.')}. Nothing was changed."}
        except (CannotAudit, Refused, Undecidable) as error:
            return {"failed": True, "changed": False, "msg": str(error)}
        except Unreachable as error:
            return {"unreachable": True, "changed": False, "msg": str(error)}
        finally:
            self.remove_unpacked_modules()

    def variable(self, name: str) -> Any:
        """Return a variable, templated. An argument overrides the `kubeready_` variable of its name."""
        argument = self.arguments.get(name.removeprefix("kubeready_")) if name.startswith("kubeready_") else None
        return Variables(self.variables, self.templar.template).get(name) if argument is None else argument

    def variables_of(self, host: str) -> Variables:
        return Variables.of_host(host, self.templar, self.variables["hostvars"], {})

    def options(self) -> Options:
        options = read_options(self.variable, self.variables.get("group_names", []))
        # A mapping is a registered result, whose name is the user's to choose.
        names = (name for name, value in self.variables.items() if not isinstance(value, Mapping))
        for text in (*misspelt_variables(names), *misspelt_network_plugin(options.intent.network_plugin)):
            warn(text)
        return replace(options, intent=self.addressed(replace(options.intent, kubeconfig=options.kubeconfig)))

    def addressed(self, intent: Intent) -> Intent:
        """Add what it takes to spell a command for this host."""
        sources = plain(self.variables.get("ansible_inventory_sources") or [])
        # An inventory's own connection must not be forced on its other hosts.
        is_bare = self.is_local and not self.is_delegated and sources == [f"{self.host_name},"]
        reach = (*(word for source in sources for word in ("-i", source)), *(("-c", "local") * is_bare))
        return replace(intent, host_name=self.host_name, reach=reach, by_command=IS_UNDER_COMMAND)

    def unexamined(self, host: str, reason: str, purpose: Purpose) -> tuple[Entry, str | None]:
        try:
            fail_on = str(self.variable("kubeready_fail_on") or "").strip().lower() or None
        except Undecidable:
            fail_on = "blocker"
        return unexamined(reason, purpose, fail_on, replace(self.addressed(Intent()), host_name=host))

    def report_dropouts(self, purpose: Purpose) -> None:
        """A variable that cannot be read ends a host at its first task, which may come before any of ours."""
        collected = Collected(self.store)
        for host in set(self.variables["ansible_play_hosts_all"]) - set(self.variables["ansible_play_hosts"]):
            if not collected.has(host) and (reason := self.variables_of(host).fault("ansible_", "kubeready_")):
                collected.add_absent(host, *self.unexamined(host, reason, purpose))

    def session(self) -> Session:
        return Session(
            run_module=self._run_hidden,
            options=self.options(),
            run_id=self.arguments.get("run_id") or self.store.run_id,
            check_mode=self.is_check_mode,
            donor=self.arguments.get("donor"),
            findings=self.arguments.get("findings") or (),
            reboot=None if self.is_local else self._reboot,
            say=lambda text: progress(f"{self.host_name}: {text}"),
        )

    def task(self) -> Task:
        return Task(self.host_name, self.session(), self.store, self.variable, self.shows_diff)

    def _run_hidden(self, module: str, args: Mapping[str, Any]) -> ModuleResult:
        args = {**plain(args), **(PROBE_ARGUMENTS if module == "node_probe" else {})}
        try:
            with self.hidden(), _no_garbage_collection():
                result = self._execute_despite_disk(f"kubeready.node.{module}", args)
        except AnsibleConnectionFailure as error:
            raise Unreachable(scrub(" ".join(str(error).split()))[-300:]) from None
        except AnsibleError as error:
            return {"failed": True, "msg": scrub(str(error))}
        return {key: value for key, value in result.items() if key not in ("invocation", "exception")}

    def _execute_despite_disk(self, module: str, args: Mapping[str, Any]) -> ModuleResult:
        """Ansible unpacks a module on the node's disk, which may be the very thing that is full or read-only."""
        try:
            result = self.run_module(module, args)
            # The module's own answer never has this key, so one that began its work is not run twice.
            if "module_stderr" not in result or not _NO_ROOM.search(str(result)):
                return result
        except AnsibleError as error:
            if not _NO_ROOM.search(str(error)):
                raise
        self.unpack_modules_in(_IN_MEMORY)
        return self.run_module(module, args)

    def _reboot(self) -> ModuleResult:
        # The default, a scheduled shutdown, fails on a node where logind does not work.
        return self.run_action("ansible.builtin.reboot", {"reboot_command": "reboot"})


class FixAction(NodeAction):
    """Makes a fix that has a controller side usable as an ordinary module."""

    FIXER: ClassVar[Fixer]
    ARGUMENTS: ClassVar[dict[str, Any]] = FIX_ARGUMENTS

    def perform(self) -> ModuleResult:
        args = {name: value for name, value in self.arguments.items() if name not in (*FIX_ARGUMENTS, "donor")}
        result = run_remedy(self.session(), Remedy(self.FIXER, args))
        shown = ("changed", "failed", "msg", "changes", "left", "notes", "diff", "warnings")
        return {key: result[key] for key in shown if key in result}


class KubeletFixAction(FixAction):
    """Outside a repair, nobody has checked that the kubelet would come back from a restart, so the fix must."""

    ARGUMENTS: ClassVar[dict[str, Any]] = FixAction.ARGUMENTS | RESTART_ARGUMENT

    def perform(self) -> ModuleResult:
        self.arguments["alone"] = True
        return super().perform()


@contextlib.contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """To pack a module, Ansible parses all its files. Collections among those trees would take a third of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def store_of_this_run() -> RunStore:
    """It lies in Ansible's own temporary folder, which only this user can read, and which goes when the run ends."""
    return RunStore(Path(constants.DEFAULT_LOCAL_TMP) / "kubeready")  # type: ignore[attr-defined]
