"""HTTPS_PROXY and NO_PROXY as a Go program applies them, which is not as curl or Python does."""

from __future__ import annotations

import ipaddress
import re
from typing import Mapping

from .address import parse_address


def proxy_variable(environment: Mapping[str, str], scheme: str, host: str, port: int) -> str | None:
    """Return the name of the variable whose proxy a request goes to, or None if it goes direct."""
    variable = _first_set(environment, f"{scheme.upper()}_PROXY")
    # Go ignores a proxy whose URL it cannot parse.
    if variable is None or re.search(r"%(?![0-9A-Fa-f]{2})", environment[variable]):
        return None
    host = host.lower()
    address = parse_address(host)
    if host == "localhost" or (address is not None and address.is_loopback):
        return None
    exceptions = environment.get(_first_set(environment, "NO_PROXY") or "", "").lower().split(",")
    return None if any(_covers(entry.strip(), host, port) for entry in exceptions) else variable


def _first_set(environment: Mapping[str, str], name: str) -> str | None:
    return next((spelling for spelling in (name, name.lower()) if environment.get(spelling)), None)


def _covers(entry: str, host: str, port: int) -> bool:
    """A name is never resolved, so a range covers only a server that is given by address."""
    address = parse_address(host)
    if entry == "*":
        return True
    if "/" in entry:
        try:
            return address is not None and address in ipaddress.ip_network(entry, strict=False)
        except ValueError:
            return False
    if with_port := re.fullmatch(r"(?:\[(.*)\]|([^:]*)):(\d*)", entry):
        if with_port[3] not in ("", str(port)):
            return False
        entry = with_port[1] or with_port[2] or ""
    if address is not None:
        return address == parse_address(entry)
    if entry.startswith(("*.", ".")):
        return host.endswith(entry.lstrip("*"))
    return bool(entry) and (host == entry or host.endswith(f".{entry}"))
