"""The only file that uses Ansible's private API. When a release of ansible-core breaks the collection, look here."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ansible import context
from ansible.errors import AnsibleError
from ansible.inventory.manager import split_host_pattern as split_host_pattern
from ansible.module_utils import basic
from ansible.parsing.splitter import split_args as split_args
from ansible.plugins.action import ActionBase

_PYTHON = "ansible_python_interpreter"
# Ours is 3.8. In ansible-core 2.16, which takes older ones still, this name holds no version.
OLDEST_NODE_PYTHON = max((3, 8), basic._PY_MIN) if isinstance(basic._PY_MIN, tuple) else (3, 8)


def command_line_option(name: str) -> Any:
    return context.CLIARGS.get(name) or ()


def show_warnings(callback: Any, returned: Mapping[str, Any]) -> None:
    callback._handle_warnings(dict(returned))


class OnController:
    """Marks an action that never reaches its host."""

    _requires_connection = False


class Plugin:
    """Gives a public name to what actions and lookups both have."""

    _loader: Any
    _templar: Any

    @property
    def loader(self) -> Any:
        return self._loader

    @property
    def templar(self) -> Any:
        return self._templar


class Action(Plugin, ActionBase):
    """Gives a public name to each private thing that our actions need."""

    variables: dict[str, Any]

    @property
    def is_check_mode(self) -> bool:
        return bool(self._task.check_mode)

    @property
    def shows_diff(self) -> bool:
        return bool(self._task.diff)

    @property
    def is_no_log(self) -> bool:
        return bool(self._task.no_log)

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    @property
    def is_delegated(self) -> bool:
        return bool(self._task.delegate_to)

    @property
    def strategy(self) -> str:
        return str(self._task.get_play().strategy)

    @property
    def play_id(self) -> str:
        return str(self._task.get_play()._uuid)

    def run_module(self, name: str, args: Mapping[str, Any]) -> dict[str, Any]:
        variables = self.variables
        # For a bare script, Mitogen takes `auto` for a program. Without it, it uses the Python that it found.
        is_script_under_mitogen = name.endswith(".node_probe") and "mitogen" in type(self._connection).__module__
        if is_script_under_mitogen and str(self.templar.template(variables.get(_PYTHON, ""))).startswith("auto"):
            variables = {key: value for key, value in variables.items() if key != _PYTHON}
        return dict(self._execute_module(name, dict(args), task_vars=variables))

    def run_action(self, name: str, args: Mapping[str, Any]) -> dict[str, Any]:
        task = self._task.copy()
        task.action, task.args = name, dict(args)
        action = self._shared_loader_obj.action_loader.get(
            name,
            task=task,
            connection=self._connection,
            play_context=self._play_context,
            loader=self._loader,
            templar=self._templar,
            shared_loader_obj=self._shared_loader_obj,
        )
        return dict(action.run(task_vars=self.variables))

    @contextlib.contextmanager
    def hidden(self) -> Iterator[None]:
        """The task's flag keeps arguments out of the node's journal; the connection's keeps output out of -vvvv."""
        play = self._connection._play_context
        saved = self._task.no_log, play.no_log
        self._task.no_log = play.no_log = True
        try:
            yield
        finally:
            self._task.no_log, play.no_log = saved

    def unpack_modules_in(self, directory: str) -> None:
        self._connection._shell.set_option("remote_tmp", directory)
        self._connection._shell.tmpdir = None
        self._task.environment = [*(self._task.environment or []), {"TMPDIR": directory}]

    def remove_unpacked_modules(self) -> None:
        with contextlib.suppress(AnsibleError):
            self._remove_tmp_path(self._connection._shell.tmpdir)

    def reset_connection(self) -> None:
        with contextlib.suppress(AnsibleError):
            self._connection.reset()


class TaskEnd(NamedTuple):
    """What a callback is told. These have public names only from ansible-core 2.19."""

    host: str
    task: Any
    returned: Mapping[str, Any]

    @classmethod
    def of(cls, result: Any) -> TaskEnd:
        return cls(result._host.name, result._task, result._result)


def untemplated_variables(hostvars: Any, host: str) -> Mapping[str, Any]:
    """`hostvars[host]` hides an undefined variable before ansible-core 2.19, and knows none of the play's."""
    return dict(hostvars.raw_get(host))
