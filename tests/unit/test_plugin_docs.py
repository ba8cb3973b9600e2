"""What `ansible-doc` shows is what the code takes."""

import importlib
import json
import re
from typing import get_type_hints
from unittest.mock import Mock

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.change.change import Change
from ansible_collections.kubeready.node.plugins.module_utils.survey.runner import Round
from ansible_collections.kubeready.node.plugins.plugin_utils.ansible.probe_code import PROBE_ARGUMENTS
from support.playbooks import PROJECT, THIS_MACHINE, command

PACKAGE = "ansible_collections.kubeready.node.plugins"
MODULES = sorted(path.stem for path in (PROJECT / "plugins/modules").glob("*.py"))


def rendered(directory, kind, names):
    qualified = [f"kubeready.node.{name}" for name in names]
    as_text = command(directory, "ansible-doc", "--type", kind, *qualified)
    assert (as_text.returncode, re.findall(r"WARNING.*kubeready.*", as_text.stdout)) == (0, []), as_text.stdout
    as_json = command(directory, "ansible-doc", "--json", "--type", kind, *qualified).stdout
    documents = json.loads(as_json[as_json.index("{\n") :])
    assert sorted(documents) == sorted(qualified)
    return {name.rpartition(".")[2]: document for name, document in documents.items()}


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    return rendered(tmp_path_factory.mktemp("docs"), "module", MODULES)


class Built(Exception):
    pass


def argument_specs(name, monkeypatch):
    """Yield that of the action plugin, and that of the node's module, where there are such."""

    def stop(self, argument_spec, **more):
        raise Built(argument_spec)

    if (PROJECT / f"plugins/action/{name}.py").exists():
        yield importlib.import_module(f"{PACKAGE}.action.{name}").ActionModule.ARGUMENTS
    if main := getattr(importlib.import_module(f"{PACKAGE}.modules.{name}"), "main", None):
        monkeypatch.setattr("ansible.module_utils.basic.AnsibleModule.__init__", stop)
        with pytest.raises(Built) as built:
            main()
        yield built.value.args[0]


def essentials(options):
    keys = ("type", "elements", "choices", "default", "required")
    return {name: {key: option[key] for key in keys if key in option} for name, option in options.items()}


# node_probe runs without Ansible's library, and so has no spec.
@pytest.mark.parametrize("name", sorted(set(MODULES) - {"node_probe"}))
def test_the_options_are_those_of_the_argument_spec(modules, monkeypatch, name):
    documented = essentials(modules[name]["doc"].get("options") or {})
    assert list(map(essentials, argument_specs(name, monkeypatch))) in ([documented], [documented] * 2)


def test_the_options_of_node_probe_are_those_that_it_reads(modules):
    documented = modules["node_probe"]["doc"]["options"]
    assert set(documented) == {*Round._fields, "patience", *PROBE_ARGUMENTS}
    defaults = {name: option["default"] for name, option in documented.items() if "default" in option}
    assert defaults == json.loads(json.dumps(Round._field_defaults))


def test_every_public_module_and_filter_has_an_example(modules, tmp_path):
    filters = rendered(tmp_path, "filter", [path.stem for path in (PROJECT / "plugins/filter").glob("*.py")])
    for name, document in {**modules, **filters}.items():
        is_internal = document["doc"]["short_description"].startswith("Internal")
        assert is_internal or f"kubeready.node.{name}" in document["examples"], name


def test_the_roles_name_every_variable_that_they_read(tmp_path):
    roles = rendered(tmp_path, "role", [role.name for role in (PROJECT / "roles").iterdir()])
    documented = {name for role in roles.values() for name in role["entry_points"]["main"]["options"]}
    table = (PROJECT / "docs/usage.md").read_text().partition("## Variables")[2].partition("\n## ")[0]
    for_playbooks = {
        "kubeready_hosts",
        "kubeready_reports",
        "kubeready_bundle_dir",
        "kubeready_batch_size",
        "kubeready_run_id",
        "kubeready_zone",
        "kubeready_max_sick",
        "kubeready_control_plane",
    }
    assert documented == set(re.findall(r"kubeready_\w+", table)) - for_playbooks


@pytest.mark.parametrize(("kind", "folder"), [("module", "modules"), ("filter", "filter"), ("lookup", "lookup")])
def test_every_plugin_states_its_licence_its_first_release_and_what_it_returns(tmp_path, kind, folder):
    sources = {path.stem: path.read_text() for path in (PROJECT / "plugins" / folder).glob("*.py")}
    for name, document in rendered(tmp_path, kind, sources).items():
        assert "# GNU General Public License v3.0+" in sources[name].partition("\n\n")[0], name
        assert f"\n## {document['doc']['version_added']}\n" in (PROJECT / "CHANGELOG.md").read_text(), name
        assert "\nRETURN = " in sources[name], name


def test_a_fix_module_documents_what_its_change_and_its_fix_return(modules, monkeypatch, host):
    of_every_fix = set(Change(host, "run", check_mode=True, fix="", steps=()).result()) - {"changed", "diff"}
    for name in (name for name in MODULES if "run_id" in (modules[name]["doc"].get("options") or {})):
        module, own = importlib.import_module(f"{PACKAGE}.modules.{name}"), {}
        if hasattr(module, "main"):
            monkeypatch.setattr(module, "run_fix_module", run := Mock())
            module.main()
            fix = run.call_args.args[1]
            own = getattr(get_type_hints(getattr(fix, "func", fix))["return"], "__annotations__", {})
        assert set(modules[name]["return"]) == of_every_fix | set(own), name


@pytest.mark.parametrize(("name", "arguments"), [("readiness_info", ""), ("explain_log", "path=kubelet.log")])
def test_a_reading_module_returns_what_it_documents(modules, tmp_path, name, arguments):
    (tmp_path / "hosts.ini").write_text(f"here {THIS_MACHINE}\n")
    (tmp_path / "kubelet.log").write_text("running with swap on is not supported\n")
    output = command(tmp_path, "ansible", "-i", "hosts.ini", "here", "-m", f"kubeready.node.{name}", "-a", arguments)
    result = json.JSONDecoder().raw_decode(output.stdout.partition("SUCCESS => ")[2])[0]
    assert set(result) - {"changed"} == set(modules[name]["return"])
    for key, documented in modules[name]["return"].items():
        assert "contains" not in documented or set(result[key]) <= set(documented["contains"]), key
