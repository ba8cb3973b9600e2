"""When certificates are issued and when not, on the saved facts of the kubeadm cluster."""

from types import SimpleNamespace

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.node.files import probe_file
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.tokens import Tokens
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.certificates.token import PROCEDURE
from support.incidents import saved_incident
from support.nodes import findings_of
from support.pki import issue

CURABLE = {
    "client-expired": "certs.expired",
    "another-ca": "identity.wrong_ca",
    "server-certificate-expired": "certs.expired",
}


def fix_of(name, **sections):
    facts = saved_incident(name)["facts"]
    for section, values in sections.items():
        facts["sections"][section].update(values)
    return findings_of(facts, CURABLE[name])[-1].fix


@pytest.mark.parametrize("name", CURABLE)
def test_it_takes_the_consent_certs_and_a_right_clock(name):
    assert fix_of(name).needs == ("certs",)
    refused = fix_of(name, clock={"ahead": 3600})
    assert (refused.remedies, "clock" in refused.text) == ((), True)


def test_an_external_ca_is_refused():
    refused = fix_of("server-certificate-expired", cluster_files={"keyless": ["/etc/kubernetes/pki/ca.crt"]})
    assert (refused.remedies, "not on this node" in refused.text) == ((), True)


def test_etcd_is_not_restarted_without_consent():
    (remedy,) = fix_of("server-certificate-expired").remedies
    assert remedy.args["restart"] == ["kube-apiserver", "kube-controller-manager", "kube-scheduler"]


def test_a_token_of_another_cluster_never_reaches_the_node(host):
    host.put("/ca.crt", issue("ours").both)
    session = SimpleNamespace(
        join={"token": "t", "server": None, "authority": host.put("/other", issue("theirs").both).read_text()},
        ask=lambda gather: probe_file(host, "/ca.crt"),
    )
    assert "another CA" in PROCEDURE.run(session, authority="/ca.crt")["left"][0]


def test_the_next_control_plane_is_asked_and_only_the_issuer_deletes(tmp_path):
    tokens, asked = Tokens(RunStore(tmp_path), "worker"), []
    answers = iter([{"failed": True, "msg": "down"}, {"token": "abcdef.secret", "server": "s", "authority": "a"}, {}])
    session = SimpleNamespace(change=lambda module, args: asked.append(args["delete"]) or next(answers))
    tokens.request(None)
    tokens.create(session, "a")
    assert tokens.offer() == "no token was had: a: down"
    tokens.create(session, "b")
    tokens.create(session, "c")
    assert tokens.issuers() == ["b"]
    assert (tokens.delete(session), asked, tokens.offer()) == (None, [None, None, "abcdef"], None)


def test_a_balancer_that_fails_does_not_make_a_serving_control_plane_free_to_restart():
    facts = saved_incident("server-certificate-expired")["facts"]
    files = facts["sections"]["cluster_files"]
    files["certificates"]["/etc/kubernetes/pki/apiserver.crt"]["not_after"] = files["clock"] + 86400
    (due,) = [each for each in findings_of(facts, "certs.expired") if each.subject == "control plane"]
    assert due.fix.needs == ("certs", "restart")
