import re

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.spelling import (
    VARIABLES,
    misspelt_network_plugin,
    misspelt_variables,
)
from support.playbooks import PROJECT


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("kubeready_failon", "fail_on"),
        ("kubeready_host", "hosts"),
        ("KUBEREADY_ALLOW", "allow"),
        ("kube_ready_skip", "skip"),
        ("kuberady_only", "only"),
        ("kubeready-report-dir", "report_dir"),
    ],
)
def test_the_likely_spelling_is_named(name, meant):
    [warning] = misspelt_variables([name])
    assert warning.endswith(f"Did you mean kubeready_{meant}?")


def test_our_variables_and_kubesprays_pass():
    assert list(misspelt_variables([*VARIABLES, "kube_read_only_port", "kube_reserved", "kubeready"])) == []


def test_a_network_plugin_is_doubted_only_near_a_known_one():
    doubted = [name for name in ("calcio", "cillium", "calico", "spiderpool") if list(misspelt_network_plugin(name))]
    assert doubted == ["calcio", "cillium"]


def test_the_list_is_the_manuals():
    assert set(VARIABLES) == set(re.findall(r"kubeready_\w+", (PROJECT / "docs/usage.md").read_text()))
