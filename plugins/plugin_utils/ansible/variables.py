"""A host's variables. Any of them may be undefined or in a locked vault, and so may a whole file of them."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ansible.errors import AnsibleError

from ..model.errors import Undecidable
from .private import untemplated_variables


@dataclass(frozen=True)
class Variables:
    values: Mapping[str, Any]
    template: Callable[[Any], Any]

    @classmethod
    def of_host(cls, host: str, templar: Any, hostvars: Any, above: Mapping[str, Any]) -> Variables:
        """`above` has those that outrank the inventory's. Raises Undecidable."""
        try:
            values = {"hostvars": hostvars, **untemplated_variables(hostvars, host), **above}
        except AnsibleError as error:
            raise Undecidable(f"a file of its variables cannot be read: {error}") from None
        return cls(values, templar.copy_with_new_env(available_variables=values).template)

    def get(self, name: str) -> Any:
        """Raises Undecidable."""
        try:
            return plain(self.template(self.values[name])) if name in self.values else None
        except AnsibleError as error:
            raise Undecidable(f"{name} cannot be templated: {error}") from None

    def fault(self, *prefixes: str) -> str | None:
        """Say why one of those that begin so cannot be read."""
        try:
            for name in self.values:
                if name.startswith(prefixes):
                    self.get(name)
        except Undecidable as error:
            return str(error)
        return None


def plain(value: Any) -> Any:
    """Shed Ansible's wrapper types."""
    return json.loads(json.dumps(value, default=str))
