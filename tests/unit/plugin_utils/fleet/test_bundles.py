import base64
import gzip
import io
import json
import re
import tarfile
from dataclasses import replace

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import read_options
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.bundles import archive, bundle
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.bundles.collect import collect
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.bundles.replay import replay
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.bundles.scrubbing import log_tail, scrubbed
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.task import Task
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from support.incidents import NAMES, saved_incident
from support.joined_node import CA, Servers
from support.nodes import FIXTURES, saved_facts
from support.reports import WAIVER, entry_of, swapping_facts
from support.runtime import PASSWORD
from support.usual_nodes import UsualNode

NOW = "2027-01-02T03:04:05Z"
KEY = CA.key.splitlines()[1]


def content_of(facts, at=NOW, **intent):
    return bundle.dump(bundle.Bundle(Node(facts, Intent(host_name="a", **intent)), at))


def replayed(directory, **variables):
    return replay(read_options({"kubeready_bundle_dir": str(directory), **variables}.get, []))


def saved(directory, facts, name="a", **more):
    (directory / f"{name}.tar.gz").write_bytes(archive.pack({bundle.NAME: content_of(facts, **more)}))
    return directory


@pytest.mark.parametrize("name", NAMES)
def test_an_incident_replays_as_it_was_judged(tmp_path, name):
    facts = saved_incident(name)["facts"]
    assert replayed(saved(tmp_path, facts)) == {"a": {**entry_of(facts, host_name="a"), "audited_at": NOW}}


def test_the_intent_is_kept_unless_the_operator_states_another(tmp_path):
    facts = swapping_facts()
    flag = {"name": "pod-infra-container-image", "value": "pause", "origin": "/etc/default/kubelet:1"}
    facts["sections"]["kubelet"]["config"]["flags"].append(flag)
    saved(tmp_path, facts, waivers={"swap.active": WAIVER})
    assert replayed(tmp_path)["a"]["status"] == "ready"
    [blocker, *_] = replayed(tmp_path, kubeready_target_version="1.35")["a"]["findings"]
    assert (blocker["id"], blocker["severity"]) == ("kubelet.flag_removed", "blocker")


def test_of_two_bundles_of_a_host_the_newer_stands(tmp_path):
    saved(tmp_path, saved_facts("swap_on"), "a")
    saved(tmp_path, saved_facts(), "b", at="2027-01-01T00:00:00Z")
    assert (replayed(tmp_path)["a"]["status"], replayed(tmp_path / "b.tar.gz")["a"]["status"]) == ("blocked", "ready")


def test_one_machine_does_not_stand_for_another_of_the_same_name(tmp_path):
    other = saved_facts()
    other["sections"]["system"]["hostname"] = "other"
    saved(saved(tmp_path, saved_facts("swap_on"), "a"), other, "b")
    with pytest.raises(BadInput, match="node and other, are both called a"):
        replayed(tmp_path)


def test_a_bundle_of_the_first_format_opens():
    assert replayed(FIXTURES / "bundle-format-1.tar.gz")["a"]["cause"] == "swap.active"


def tar_of(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, kind, content in members:
            member = tarfile.TarInfo(name)
            member.type, member.size, member.linkname = kind, len(content), "/etc/passwd"
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def holding(**changes):
    return archive.pack({bundle.NAME: json.dumps({**json.loads(WHOLE), **changes}).encode()})


WHOLE = content_of(saved_facts())
PACKED = archive.pack({bundle.NAME: WHOLE})
BAD = {
    "empty": (b"", "damaged"),
    "text": (b"<html>Sign in</html>", "no .tar.gz"),
    "cut": (PACKED[:-200], "damaged"),
    "checksum": (PACKED[:-8] + bytes(4) + PACKED[-4:], "CRC"),
    "bomb": (gzip.compress(bytes(2**20)) * 1024, "more than 32 MiB"),
    "climbs": (tar_of(("../x", tarfile.REGTYPE, b"x")), "points outside"),
    "absolute": (tar_of(("/x", tarfile.REGTYPE, b"x")), "points outside"),
    "link": (tar_of((bundle.NAME, tarfile.SYMTYPE, b"")), "no plain file"),
    "device": (tar_of((bundle.NAME, tarfile.CHRTYPE, b"")), "no plain file"),
    "twice": (tar_of(*[(bundle.NAME, tarfile.REGTYPE, WHOLE)] * 2), "comes twice"),
    "many": (tar_of(*((str(number), tarfile.REGTYPE, b"") for number in range(201))), "more than 200 files"),
    "other": (archive.pack({"x": b""}), "has no bundle.json"),
    "nested": (archive.pack({bundle.NAME: b"[" * 100_000}), "bundle.json is damaged"),
    "later": (holding(format=2), "has format 2, and this release reads format 1"),
    "no facts": (holding(facts=[]), "bundle.json is damaged"),
    "escape": (holding(intent={**json.loads(WHOLE)["intent"], "target": "\x9b2J"}), r"'\?2J' is no Kubernetes"),
    "option": (holding(intent={**json.loads(WHOLE)["intent"], "host_name": "--allow=disk"}), "names no host"),
    "no intent": (holding(intent={"host_name": 7}), "names no host"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_damaged_or_hostile_archive_is_named(tmp_path, name):
    (tmp_path / "a.tar.gz").write_bytes(BAD[name][0])
    with pytest.raises(BadInput, match=rf"a\.tar\.gz is no usable bundle: .*{BAD[name][1]}"):
        replayed(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["a.tar.gz"]


def test_an_archive_that_was_packed_again_by_hand_opens(tmp_path):
    members = ("./", tarfile.DIRTYPE, b""), ("./bundle.json", tarfile.REGTYPE, WHOLE.decode().encode("utf-8-sig"))
    (tmp_path / "a.tar.gz").write_bytes(tar_of(*members))
    assert replayed(tmp_path)["a"]["status"] == "ready"


def test_a_bundle_with_no_facts_is_not_ready(tmp_path):
    assert replayed(saved(tmp_path, {"sections": {}, "unknown": {}}))["a"]["status"] == "unknown"


def test_a_folder_without_bundles_is_an_error(tmp_path):
    with pytest.raises(BadInput, match="there is no bundle"):
        replayed(tmp_path)


def test_the_sweep_keeps_what_a_verdict_can_rest_on():
    kept = {"feature-gates": "KubeletServiceAccountToken=true,A=false", "path": "/run/containerd.sock\r"}
    assert scrubbed({**kept, "new": ["password=hunter2"]}) == {**kept, "new": ["password=********"]}


def test_the_sweep_knows_a_secret_by_its_key_or_its_flag():
    stated = {"balancer": {"auth_pass": "hunter2", "port": "443"}, "flags": ["--token", "hunter2", "--v", "2"]}
    kept = json.loads(content_of(saved_facts(), variables=stated))["intent"]["variables"]
    assert json.dumps(kept) == json.dumps(stated).replace("hunter2", "********")


@pytest.mark.parametrize("most", [2**17 + 40, 2**17 + 120, 2**18])
def test_a_log_that_is_cut_within_a_secret_keeps_none_of_it(most):
    rest = "line\n" * (2**17 // 5)
    for secret, part in ((CA.key, CA.key.splitlines()[-2]), (f"token={'s3cret' * 30}\n", "s3cret")):
        tail = log_tail(f"start\n{secret}{rest}", most).decode()
        assert (part in tail, tail.endswith(rest), len(tail) <= most) == (False, True, True)


@pytest.fixture
def usual_node(host, monkeypatch):
    with Servers(host) as servers:
        yield UsualNode(host, servers, monkeypatch)


def test_no_file_of_a_bundle_has_a_secret(usual_node, tmp_path):
    usual_node.kubespray()
    usual_node.host.put("/etc/containerd/conf.d/more.toml", 'version = 2\n[x]\npassword = "planted-file"\n')
    usual_node.host.programs["journalctl"] = (
        f'kubelet[7]: dialing https://me:planted-url@proxy with token=planted-token\n{CA.key}kubelet[7]: "went on"\n'
    )
    intent = Intent(host_name="a/b", variables={"https_proxy": "http://me:planted-variable@proxy"})
    session = usual_node.session(bundle_dir=str(tmp_path / "out"))
    session = replace(session, options=replace(session.options, intent=intent))
    result = collect(Task("a/b", session, RunStore(tmp_path / "store"), {}.get))

    path = tmp_path / "out/a%2Fb.tar.gz"
    files = archive.unpack(path)
    text = b"".join(files.values()).decode()
    blocks = re.findall(r"[A-Za-z0-9+/]{40,}", text)
    text += b"".join(base64.b64decode(block[: len(block) // 4 * 4]) for block in blocks).decode("latin-1")
    assert [secret for secret in ("planted", PASSWORD, "PRIVATE KEY", KEY) if secret in text] == []
    assert (b"went on" in files["logs/journal.log"], path.stat().st_mode & 0o777) == (True, 0o600)
    assert {**replayed(path)["a/b"], "audited_at": None} == {**result["report"], "audited_at": None}
