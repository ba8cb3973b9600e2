"""junit.xml: a suite for each host, and a case for each id that was checked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from . import wording
from .entry import Entry, FindingEntry
from .outlook import is_open

_NOT_XML = re.compile("[^\t\n\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(entries: Mapping[str, Entry]) -> str:
    """One suite at a time: a tree of a whole fleet would take much memory."""
    suites = (tostring(_suite(name, entry), encoding="unicode") for name, entry in entries.items())
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites name="kubeready">', *suites, "</testsuites>", ""]
    return _NOT_XML.sub("?", "\n".join(lines))


def _suite(host: str, entry: Entry) -> Element:
    suite = Element("testsuite", name=host)

    def case(name: str) -> Element:
        return SubElement(suite, "testcase", classname=host, name=name)

    if since := entry.get("baseline"):
        properties = SubElement(suite, "properties")
        SubElement(properties, "property", name="new", value=",".join(since["new"]))
        SubElement(properties, "property", name="gone", value=",".join(since["gone"]))
    if "error" in entry:
        SubElement(case("connection"), "error", message=entry["error"])
    for error in entry["remediation"]["errors"] if "remediation" in entry else ():
        SubElement(case("remediation"), "error", message=error)
    for finding in entry["findings"]:
        _describe(case(finding["id"]), finding, is_new=since is not None and finding["id"] in since["new"])
    for finding_id in entry["passed"]:
        case(finding_id)
    for attribute, tag in _COUNTED.items():
        suite.set(attribute, str(sum(1 for _ in suite.iter(tag))))
    indent(suite)
    return suite


def _describe(case: Element, finding: FindingEntry, is_new: bool) -> None:
    title = "new " * is_new + wording.title(finding)
    tag = {"blocker": "failure", "unknown": "error"}.get(finding["severity"]) if is_open(finding) else "skipped"
    result = SubElement(case, tag, message=title) if tag else SubElement(case, "system-out")
    result.text = "\n".join([title, *finding["evidence"], wording.advice(finding), *wording.commands(finding)])
