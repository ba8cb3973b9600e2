"""The answer of `explain`: a cause and findings, in the shape that reports use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...logs.records import Record
from ...logs.sources import Source, of_text
from ...model.command import remediate
from ...model.intent import Intent
from ...model.programs import Program
from ...model.signature import Weight
from ...node.commands import spell
from ...node.node import Node
from .assessment import Assessment, assess, rank
from .matches import Match, error_of, quote
from .unexplained import present_errors, unexplained_ends, unexplained_error


def explain(text: str) -> dict[str, Any]:
    return explain_all([of_text(text)])


def explain_all(sources: Iterable[Source], intent: Intent | None = None) -> dict[str, Any]:
    """`intent` only says how commands are spelled."""
    assessment = assess(sources)
    matches = rank([*assessment.matches, *unexplained_ends(assessment)])
    if not any(match.blocks for match in matches):
        matches = rank([*matches, *_last_resort(assessment)])
    elif matches[0].is_a_state:
        matches = rank([*matches, *unexplained_error(assessment)])
    cause = matches[0] if matches and matches[0].blocks else None
    writers = {attempt.program for attempt in assessment.current} - {Program.UNNAMED}
    last_words = [record for attempt in assessment.current for record in attempt.fatal_records]
    recognised = bool(writers or matches)
    return {
        "cause": cause.rule.id if cause else None,
        "summary": cause.summary if cause else _without_cause(assessment, recognised),
        "recognised": recognised,
        "works": recognised and not cause and assessment.shows_life and not _standing_errors(assessment),
        "programs": sorted(program.value for program in writers - {Program.KUBECTL}),
        "ends_mid_start": assessment.ends_mid_start,
        "findings": [_finding(match, Node.unseen(intent)) for match in _with_implied(matches)],
        "fatal_lines": [_cite(record) for record in last_words] if recognised else [],
        "history": [{"id": match.rule.id, **_observation(match)} for match in assessment.history],
    }


def _last_resort(assessment: Assessment) -> list[Match]:
    nuisances = [replace(match, blocks=True) for match in assessment.matches if match.weight is Weight.NUISANCE]
    return nuisances[:1] or unexplained_error(assessment)


def _without_cause(assessment: Assessment, recognised: bool) -> str:
    if not recognised:
        return "no log of Kubernetes, its runtimes, its network plugins, its installers or the kernel was recognised"
    if errors := _standing_errors(assessment):
        return f"things worked, and no success follows this error, which may be a hiccup: {error_of(errors[-1])}"
    if assessment.shows_life:
        return "the log shows no present failure"
    if own := next((each.pods_own_error for each in assessment.current if each.pods_own_error), None):
        return f"a pod fails for a reason of its own, and nothing shows whether the node works: {error_of(own)}"
    return "the log tells neither why the node would fail nor that it works; kubeready.node.audit looks at the node"


def _standing_errors(assessment: Assessment) -> list[Record]:
    return [record for _, record, _ in present_errors(assessment) if record.is_error]


def _with_implied(matches: list[Match]) -> Iterator[Match]:
    listed = {(match.host, match.rule) for match in matches}
    for match in matches:
        yield match
        wider = match.signature.implies if match.signature and match.blocks else None
        if wider and (match.host, wider) not in listed:
            listed.add((match.host, wider))
            yield replace(match, rules=(wider,), where="manual", fix=f"This follows from {match.rule.id}; fix that.")


def _finding(match: Match, node: Node) -> dict[str, Any]:
    needs = match.rule.advice.needs if match.where == "node" else ()
    commands = [remediate(*needs)] if match.where == "node" else match.rule.commands
    finding = {
        "id": match.rule.id,
        "severity": "blocker" if match.blocks else "warning",
        "when": ["now"],
        **_observation(match),
        "certain": match.certain and len(match.rules) == 1,
        "fix": {
            "where": match.where,
            "needs": list(needs),
            "text": match.fix,
            "commands": spell(commands, node),
        },
    }
    if len(match.rules) > 1:
        finding["candidates"] = [rule.id for rule in match.rules]
    return finding


def _observation(match: Match) -> dict[str, Any]:
    observation = {"summary": match.summary, "evidence": [f"{match.place}: {match.line}"]}
    return {**observation, "host": match.host} if match.host else observation


def _cite(record: Record) -> str:
    return f"{record.place}: {quote(record)}"
