"""The findings of a host that cannot be audited, or not in full."""

from __future__ import annotations

from ..model.command import AUDIT, on_controller, on_node
from ..model.findings import Finding, Fix, unknown
from ..model.rule import Advice, Bars, Doc, Rule, Stage

PYTHON_MISSING = Rule(
    "python.missing",
    stage=Stage.ACCESS,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Install Python 3.8 or later, or set ansible_python_interpreter."),
    commands=(on_controller("{ansible} -m raw -a 'command -v python3 apt-get dnf zypper'"),),
    doc=Doc(
        title="No usable Python",
        sees="Ansible says `you probably need to set the interpreter`, and nothing else is checked.",
        why="Every check and fix is a Python module that runs on the node.",
        rule="""Blocker. Ansible finds no Python on the node, or one too old to run a module. Nothing else can be
        checked.""",
        fix="ansible-core 2.20 and later need Python 3.9.",
    ),
)

DENIED = Rule(
    "access.denied",
    stage=Stage.ACCESS,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Run it as root."),
    commands=(AUDIT,),
    doc=Doc(
        title="The audit is not root, or cannot run",
        sees="The host's status is `unknown`, with a list of what could not be read.",
        why="The kubelet's files, its log and the runtime's socket are open to root alone.",
        rule="""Unknown. The run is not root, or no module runs at all, as when `sudo` wants a password. The evidence
        lists what could not be read; what could be read is still judged. `remediate` changes nothing.""",
    ),
)

TIMED_OUT = Rule(
    "audit.timed_out",
    stage=Stage.ACCESS,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Audit again with a larger kubeready_probe_timeout, and find what loads the node."),
    commands=(
        on_controller("{audit} -e kubeready_probe_timeout=60"),
        on_node("ps -eo pcpu,rss,pid,comm --sort=-pcpu | head"),
    ),
    doc=Doc(
        title="The node was too slow to be checked in full",
        sees="The host's status is `unknown`, with the node's load.",
        why="Its CPUs, its memory or its disk are overloaded, or systemd hangs.",
        rule="""Unknown. It takes the place of the findings that timed out, where they are of more than two topics. The
        audit waits up to five times as long for a node that was slow to start its module, and for probes that still
        make progress.""",
    ),
)

FAILED = Rule(
    "audit.failed",
    stage=Stage.ACCESS,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("inventory", "Define the variable, open its vault or install the plugin that the error names."),
    commands=(on_controller("{ansible} -m ping"),),
    doc=Doc(
        title="Ansible could not run the audit",
        sees="The host's status is `unknown`, with Ansible's own error.",
        why="One of the host's variables is undefined or in a locked vault, or its connection plugin is absent.",
        rule="Unknown. The other hosts are audited and fixed as usual. A wrong value, by contrast, stops the run.",
    ),
)

RULES = (PYTHON_MISSING, DENIED, TIMED_OUT, FAILED)
_MOST_TOPICS_APART = 2


class CannotAudit(Exception):
    """No module runs on this host."""

    @property
    def finding(self) -> Finding:
        return unknown(DENIED, str(self))


class TaskFailed(CannotAudit):
    @property
    def finding(self) -> Finding:
        return Finding(FAILED, "unknown", str(self), (), Fix(FAILED.advice.text, where="inventory"))


class UnfitPython(CannotAudit):
    @property
    def finding(self) -> Finding:
        fix = Fix("Install Python 3.8 or later (3.9 for ansible-core 2.20 on), or set ansible_python_interpreter.")
        return Finding(PYTHON_MISSING, "blocker", str(self), (), fix)


class NoPython(UnfitPython):
    def __init__(self) -> None:
        super().__init__("Ansible finds no Python on this host")


def without_root(findings: list[Finding]) -> list[Finding]:
    """One finding names the cause, in place of one for each thing that could not be read."""
    unread = [f"{finding.id} {finding.summary}" for finding in findings if finding.severity == "unknown"]
    summary = "not running as root, so the audit is incomplete"
    denied = Finding(DENIED, "unknown", summary, unread, Fix("Run with --become."))
    return [denied, *(finding for finding in findings if finding.severity != "unknown")]


def with_timeouts_folded(findings: list[Finding]) -> list[Finding]:
    late = [finding for finding in findings if finding.timed_out]
    if len({finding.id.partition(".")[0] for finding in late}) <= _MOST_TOPICS_APART:
        return findings
    ids = list(dict.fromkeys(finding.id for finding in late))
    summary = f"{len(ids)} faults {late[0].summary}"
    fix = Fix("Audit again with a larger kubeready_probe_timeout. `top` and `vmstat 1` show what loads the node.")
    folded = Finding(TIMED_OUT, "unknown", summary, [f"not checked: {', '.join(ids)}"], fix)
    return [folded, *(finding for finding in findings if not finding.timed_out)]
