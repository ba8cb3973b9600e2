"""Reads and checks the `kubeready_*` variables, in each form that people pass them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, get_args

from ...module_utils.change.run_id import RUN_ID
from ..model.errors import BadInput, Undecidable
from ..model.fixer import Consent
from ..model.intent import Intent
from ..model.kubespray import DEFAULTS, LEGACY_GROUPS, NODE_GROUPS
from ..model.version import Version
from ..model.words import words
from .catalog import RULES, topic_of
from .waivers import is_valid, read_waivers

Lookup = Callable[[str], Any]
"""Returns a variable's templated value, or None if it is not set. Raises Undecidable if it cannot be templated."""

_PROXY_MODES = ("iptables", "ipvs", "nftables", "none")
_FAIL_ON = ("never", "blocker", "warning", "new")
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
# Two rounds of probes at this deadline end within half a minute.
_PROBE_TIMEOUT = 12.0
_CLUSTER_TIMEOUT = 300.0


@dataclass(frozen=True)
class Options:
    intent: Intent
    allow: frozenset[str] = frozenset()
    selected: frozenset[str] = frozenset(RULES)
    """The ids that may be fixed."""
    fail_on: str | None = None
    probe_timeout: float = _PROBE_TIMEOUT
    batch_size: str | None = None
    zone: str | None = None
    control_plane: str | None = None
    max_sick: int | None = None
    kubeconfig: str | None = None
    drain_timeout: float = _CLUSTER_TIMEOUT
    ready_timeout: float = _CLUSTER_TIMEOUT
    deletes_emptydir: bool = False
    trial: bool = False
    trial_image: str | None = None
    run_id: str | None = None
    """The one to roll back."""
    baseline: str | None = None
    """The path of an earlier report."""
    bundle_dir: str | None = None


def read_options(lookup: Lookup, groups: Collection[str]) -> Options:
    def own(name: str) -> Any:
        value = lookup(f"kubeready_{name}")
        return None if value == "" else value

    only, skip = finding_ids("kubeready_only", own("only")), finding_ids("kubeready_skip", own("skip"))
    variables, unreadable = _kubespray_variables(lookup)
    current = frozenset(LEGACY_GROUPS.get(group, group) for group in groups)
    waivers = read_waivers(own("waivers"))
    waived = {finding_id for finding_id, waiver in waivers.items() if is_valid(waiver)}
    max_sick = _matching("kubeready_max_sick", own("max_sick"), r"\d+", "a number of hosts")
    fail_on, baseline = _choice("kubeready_fail_on", own("fail_on"), _FAIL_ON), str(own("baseline") or "").strip()
    if fail_on == "new" and not baseline:
        raise BadInput("kubeready_fail_on: 'new' needs kubeready_baseline, the report to compare with")
    return Options(
        intent=Intent(
            target=target_version(own("target_version")),
            proxy_mode=_choice("kubeready_proxy_mode", own("proxy_mode"), _PROXY_MODES),
            network_plugin=_choice("kubeready_network_plugin", own("network_plugin"), None),
            donor=str(own("containerd_donor") or "").strip() or None,
            hypervisor=str(own("container_host") or "").strip() or None,
            waivers=waivers,
            in_kubespray_groups=not current.isdisjoint(NODE_GROUPS),
            groups=current,
            variables=variables,
            unreadable=unreadable,
        ),
        allow=frozenset(_known("kubeready_allow", words(own("allow")), get_args(Consent), "consent word")),
        selected=(only or frozenset(RULES)) - skip - waived,
        fail_on=fail_on,
        probe_timeout=_seconds("kubeready_probe_timeout", own("probe_timeout") or _PROBE_TIMEOUT),
        batch_size=_matching(
            "kubeready_batch_size", own("batch_size"), r"[1-9]\d*%?", "a number of hosts, or a share such as 10%"
        ),
        control_plane=str(own("control_plane") or "").strip() or None,
        zone=str(own("zone") or "").strip() or None,
        max_sick=None if max_sick is None else int(max_sick),
        kubeconfig=str(own("kubeconfig") or "").strip() or None,
        drain_timeout=_seconds("kubeready_drain_timeout", own("drain_timeout") or _CLUSTER_TIMEOUT),
        ready_timeout=_seconds("kubeready_ready_timeout", own("ready_timeout") or _CLUSTER_TIMEOUT),
        deletes_emptydir=_boolean("kubeready_delete_emptydir_data", own("delete_emptydir_data") or False),
        trial=_boolean("kubeready_trial", own("trial") or False),
        trial_image=_matching("kubeready_trial_image", own("trial_image"), r"\w[\w./:@-]*", "the name of an image"),
        run_id=_matching(
            "kubeready_run_id", own("run_id"), RUN_ID, "a run's id, as the summary and the report give it"
        ),
        baseline=baseline or None,
        bundle_dir=str(own("bundle_dir") or "").strip() or None,
    )


def finding_ids(variable: str, value: Any) -> frozenset[str]:
    """Expand ids and topics to ids."""
    topics = sorted({topic_of(finding_id) for finding_id in RULES})
    chosen = _known(variable, words(value), [*topics, *RULES], "finding id or topic", listed=topics)
    return frozenset(finding_id for finding_id in RULES if finding_id in chosen or topic_of(finding_id) in chosen)


def target_version(value: Any) -> Version | None:
    if value is None:
        return None
    # YAML reads 1.30 as the number 1.3. No Kubernetes before 1.10 is judged, so one digit means a lost zero.
    version = Version.parse(re.sub(r"^(1\.[1-9])$", r"\g<1>0", str(value).strip()))
    if version is None or version.major != 1 or not 10 <= version.minor <= 99:
        raise BadInput(f"kubeready_target_version: '{value}' is no Kubernetes version; write it like 1.35 or v1.35.2")
    return version


def _choice(variable: str, value: Any, choices: Collection[str] | None) -> str | None:
    if value is None:
        return None
    word = str(value).strip().lower()
    return word if choices is None else _known(variable, [word], choices, "value")[0]


def _known(
    variable: str, given: list[str], known: Collection[str], kind: str, listed: Iterable[str] | None = None
) -> list[str]:
    for word in given:
        if word not in known:
            close = "".join(f" Did you mean '{match}'?" for match in difflib.get_close_matches(word, known, n=1))
            raise BadInput(f"{variable}: '{word}' is no {kind}.{close} Choose from: {', '.join(listed or known)}.")
    return given


def _seconds(variable: str, value: Any) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", str(value).strip()) or float(value) < 1:
        raise BadInput(f"{variable}: '{value}' is not a number of seconds, 1 or more")
    return float(value)


def _matching(variable: str, value: Any, pattern: str, meaning: str) -> str | None:
    text = None if value is None else str(value).strip()
    if text is not None and not re.fullmatch(pattern, text):
        raise BadInput(f"{variable}: '{value}' is not {meaning}")
    return text


def _boolean(variable: str, value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise BadInput(f"{variable} must be true or false")
    return _BOOLEANS[word]


def _kubespray_variables(lookup: Lookup) -> tuple[dict[str, Any], frozenset[str]]:
    variables, unreadable = {}, set()
    for name, default in DEFAULTS.items():
        try:
            value = lookup(name)
        except Undecidable:
            unreadable.add(name)
            continue
        if value is not None:
            variables[name] = _boolean(name, value) if isinstance(default, bool) else value
    return variables, frozenset(unreadable)
