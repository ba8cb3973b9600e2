"""What TuneD writes at boot, after systemd: its profiles' settings, and then the operator's files once more."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...formats import sysctl_conf
from ...formats.sysctl_conf import Assignment
from ...host import boot
from ...host.host import Host

_UNIT = "tuned.service"
_PROFILE_FOLDERS = ("/etc/tuned/profiles", "/etc/tuned", "/usr/lib/tuned/profiles", "/usr/lib/tuned")


class Tuned(NamedTuple):
    settings: list[Assignment]
    """Of its profiles, in order."""
    exempt: list[str]
    """Patterns of the keys that it does not set again from /etc/sysctl.d and /etc/sysctl.conf."""

    def reapplies(self, key: str) -> bool:
        return not any(fnmatchcase(key, pattern) for pattern in self.exempt)


def tuned_at_boot(host: Host) -> Tuned | None:
    if not host.exists("/etc/tuned") and not boot.unit_file(host, _UNIT):
        return None
    if _UNIT not in boot.enabling_links(host) or boot.is_masked(host, _UNIT):
        return None
    active, last = ((host.read(f"/etc/tuned/{name}_profile") or "").split() for name in ("active", "post_loaded"))
    profiles = _with_includes(host, active + last, [])
    sections = [
        lines
        for profile in filter(None, profiles)
        for name, lines in _sections(host, profile).items()
        if _values(lines).get("type", name) == "sysctl"
    ]
    # Only its sysctl plugin reads the files again. A profile that cannot be found may well use that.
    if active and all(profiles) and not sections:
        return None
    options = _values(_sections(host, "/etc/tuned/tuned-main.conf")[""])
    is_off = options.get("reapply_sysctl", "1").lower() in ("0", "n", "no", "f", "false", "off")
    exempt = ["*"] if is_off else re.findall(r"""[^\s,;"']+""", options.get("reapply_sysctl_exclude", ""))
    # Other values are variables, or conditions such as `>4096`.
    settings = [line._replace(value=(line.value or "").strip("\"'")) for lines in sections for line in lines]
    return Tuned([line for line in settings if re.fullmatch(r"-?\d+", line.value or "")], exempt)


def _with_includes(host: Host, names: list[str], including: list[str]) -> list[str | None]:
    """Return the profiles' files, the weakest first. One in /etc may include the packaged one of its own name."""
    files: list[str | None] = []
    for name in names:
        candidates = (f"{folder}/{name}/tuned.conf" for folder in _PROFILE_FOLDERS)
        file = next((path for path in candidates if path not in including and host.exists(path)), None)
        if file:
            included = _values(_sections(host, file).get("main", [])).get("include", "")
            files += _with_includes(host, re.findall(r"[^\s,;]+", included), [*including, file])
        files.append(file)
    return files


def _sections(host: Host, path: str) -> dict[str, list[Assignment]]:
    text = host.read(path) or ""
    assignments = {each.line: each for each in sysctl_conf.parse(text, path)}
    sections: dict[str, list[Assignment]] = {"": []}
    section = sections[""]
    for number, line in enumerate(text.split("\n"), 1):
        if header := re.match(r"\s*\[(.+?)\]", line):
            section = sections.setdefault(header[1], [])
        elif number in assignments:
            section.append(assignments[number])
    return sections


def _values(assignments: list[Assignment]) -> dict[str, str]:
    return {each.key: each.value or "" for each in assignments}
