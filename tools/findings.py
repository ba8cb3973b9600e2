"""docs/findings.md, from the rules and fixers that the topics declare."""

from __future__ import annotations

import textwrap

from ansible_collections.kubeready.node.plugins.module_utils.change.undo import Kept
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import RULES
from ansible_collections.kubeready.node.plugins.plugin_utils.model.fixer import Fixer, NoUndo
from ansible_collections.kubeready.node.plugins.plugin_utils.model.rule import Rule, Stage

_PAGE = """\
<!-- Generated from each topic's rules.py by `make docs`. -->
# Findings

Each finding has an id that never changes. The ids stand in the order in which a starting kubelet meets each fault. The
[glossary](#glossary) explains the terms.

{audit_index}

`preflight` also looks for these, which have no automatic fix. Under the ids above it adds the cluster's ports that are
taken, and Kubespray's writes to kernel settings in a guest.

{install_index}

{entries}

## Glossary

| Term | Meaning |
|---|---|
| blocker | The kubelet exits or pods cannot work. A fault that stops a kubelet as it starts is only a warning under one that already runs: it will not survive its next restart |
| warning | A risk, or a fault only from the next restart or boot |
| unknown | It could not be checked. That is never a pass, and nothing is fixed for it |
| cause | The blocker that explains the present failure: the one that the kubelet's last words prove, or else the first in the order above |
| symptom | A finding that says that the node does not work, and not why. It is the cause only if nothing explains it |
| consent | A word of [`kubeready_allow`](usage.md), without which a fix is skipped. A fix that ends in a `reboot` runs last |
| effective configuration | What a program runs with, after its files, drop-ins, flags and defaults. Each file is read as its real reader reads it; a line which that rejects is named, if the node needs it |
| target version | The Kubernetes release in `kubeready_target_version`, for which the node is judged too |
| guest, host | A node that is a container, and the machine that runs it. For an LXC guest, [`container_host`](containers.md) applies most fixes that belong on the host |
| distribution | k3s, RKE2, k0s or MicroK8s, which configure and run a kubelet of their own |
| CRI | The API by which the kubelet drives the container runtime |
| sandbox | A pod's namespaces and network, which the runtime sets up before any of its containers |
"""  # noqa: E501


def pages() -> dict[str, str]:
    rules = list(RULES.values())
    page = _PAGE.format(
        audit_index=_index([rule for rule in rules if rule.stage is not Stage.INSTALL]),
        install_index=_index([rule for rule in rules if rule.stage is Stage.INSTALL]),
        entries="\n\n".join(map(_entry, rules)),
    )
    return {"docs/findings.md": page}


def _index(rules: list[Rule]) -> str:
    rows = (
        f"| {link(rule)} | {rule.doc.title} | {'automatic' if rule.fixers else rule.advice.where} |" for rule in rules
    )
    return "\n".join(("| Id | Fault | Fix |", "|---|---|---|", *rows))


def link(rule: Rule, page: str = "") -> str:
    return f"[`{rule.id}`]({page}#{rule.id.replace('.', '')})"


def _entry(rule: Rule) -> str:
    doc, deeper = rule.doc, ", ".join(map(link, rule.follows_from))
    automatic = f" Or run `remediate` with `kubeready_only={rule.id}`." if rule.fixers else ""
    undo = " ".join(dict.fromkeys(filter(None, map(_what_stays, rule.fixers))))
    paragraphs = (
        f"## `{rule.id}`",
        f"{doc.title}.",
        f"**What you see.** {doc.sees}",
        f"**Why.** {doc.why}{f' It can follow from {deeper}.' if deeper else ''}",
        f"**What to do.** {rule.advice.text}{automatic}",
        "<details><summary>Fine print</summary>",
        doc.rule,
        f"{doc.fix} {undo}",
        "</details>",
    )
    return "\n\n".join(_wrapped(paragraph) for paragraph in paragraphs if paragraph.strip())


def _what_stays(fixer: Fixer) -> str:
    if isinstance(fixer.undo, NoUndo):
        return f"{fixer.undo.why.capitalize()}."
    kept = [step.kind for step, fate in fixer.undo.steps.items() if isinstance(fate, Kept)]
    return f"A rollback leaves the {' and the '.join(kept)} as it is." if kept else ""


def _wrapped(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 120, break_long_words=False, break_on_hyphens=False)
