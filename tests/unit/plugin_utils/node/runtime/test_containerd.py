import json

import pytest
from support.containerd import answers_for, read, samples
from support.nodes import SAMPLES
from support.runtime import CONFIG, CRI, CRI_OFF, GOOD, PASSWORD

EXPECTED = json.loads((SAMPLES / "expected.json").read_text())["containerd"]
RUNTIME = 'plugins."io.containerd.cri.v1.runtime"'


@pytest.mark.parametrize(("column", "release"), [("v1_6", "1.6.20"), ("v2_1", "2.1.5")])
@pytest.mark.parametrize("sample", EXPECTED)
def test_samples(host, sample, column, release):
    for path, content in samples().items():
        host.put(path, content)
    answers = answers_for(host, release, f"/{sample}")
    expected = {name: answer["value"] for name, answer in EXPECTED[sample][column].items() if name != "error"}
    assert {name: answers[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("release", "content", "line", "says"),
    [
        ("1.6.20", GOOD + f"password = {PASSWORD}\n", 7, "invalid value"),
        ("1.6.20", GOOD + f'password = "{PASSWORD}\n\n', 7, "not allowed"),
        ("1.6.20", GOOD + f'[{CRI}.containerd.runtimes.runc]\npassword = "{PASSWORD}"', 7, "defined twice"),
        ("1.6.20", GOOD + f'password = "{PASSWORD}', 7, "ends in the middle"),
        ("1.6.20", '# a\nversion = "2"\n', 2, "must be a number"),
        ("1.6.20", 'version = 2\n\ndisabled_plugins = [\n  "zfs",\n]\n', 3, "short name"),
        ("1.6.20", "version = 2\r\n[plugins.cri]\r\n", 2, "short name"),
        ("1.7.24", "version = 3\n", 1, "up to 2"),
        ("2.2.0", "version = 4\n", 1, "up to 3"),
        ("2.1.5", b"version = 2\n# caf\xe9\n", 2, "not UTF-8"),
        ("2.1.5", "\ufeffversion = 2\n", 1, "byte-order mark"),
        ("1.7.24", f'version = 2\n[{CRI}.containerd]\ndefault_runtime_name = "crun"', 3, "not defined"),
        ("1.7.24", GOOD.replace("true", '"true"'), 6, "without quotes"),
        ("2.1.5", f'version = 3\n[{RUNTIME}.cni]\nbin_dir = "/a"\nbin_dirs = ["/b"]', 3, "both set"),
        ("2.1.5", 'version = 3\ndisabled_plugins = ["io.containerd.cri.v1.images"]', 2, "disabled_plugins has"),
    ],
)
def test_a_problem_names_its_line_and_quotes_no_value(host, release, content, line, says):
    (problem,) = read(host, release, content)[1]
    assert problem.where == f"{CONFIG}:{line}"
    assert says in problem.text
    assert PASSWORD not in problem.text


@pytest.mark.parametrize("content", [b"\xef\xbb\xbf" + GOOD.encode(), GOOD.encode() + b"# caf\xe9", GOOD.rstrip()])
def test_1_x_reads_files_as_people_have_them(host, content):
    config, problems = read(host, "1.7.24", content)
    assert (problems, config.cgroup_driver) == ([], "systemd")


@pytest.mark.parametrize(("release", "fails"), [("2.1.5", False), ("2.2.0", True), ("2.2.1", True), ("2.2.2", False)])
@pytest.mark.parametrize("path", ["", 'config_path = ""'])
def test_two_releases_refuse_mirrors_alone(host, release, fails, path):
    content = f'{GOOD}[{CRI}.registry]\n{path}\n[{CRI}.registry.mirrors."docker.io"]\nendpoint = ["https://m.test"]\n'
    assert [problem.effect for problem in read(host, release, content)[1]] == ["cri_fails"] * fails


def test_a_long_name_disables_nothing_in_version_1_on_1_x(host):
    assert read(host, "1.6.20", CRI_OFF)[1] == []
    assert read(host, "2.1.5", CRI_OFF)[1][0].effect == "cri_disabled"


def test_only_an_explicit_file_must_exist(host):
    assert read(host, "1.7.24")[1] == []
    assert read(host, "1.7.24", explicit=True)[1][0].effect == "exits"


def test_imports_nest_may_loop_and_add_to_the_disabled_plugins(host):
    host.put("/etc/containerd/conf.d/a.toml", 'imports = ["../config.toml", "../deep.toml"]\nroot = "/data/"')
    host.put("/etc/containerd/deep.toml", CRI_OFF)
    config, (problem,) = read(host, "1.7.24", 'imports = ["conf.d/*.toml", "none/*"]\ndisabled_plugins = []\n' + GOOD)
    assert (config.root, problem.where) == ("/data", "/etc/containerd/deep.toml:1")
    assert read(host, "1.6.20")[1] == [], "a relative pattern starts from / there"


def test_version_4_moves_the_socket_and_2_3_migrates_each_file(host):
    host.put("/etc/containerd/old.toml", GOOD)
    content = 'version = 4\nimports = ["old.toml"]\n[plugins."io.containerd.server.v1.grpc"]\naddress = "/run/c.sock"'
    config, problems = read(host, "2.3.1", content)
    assert (problems, config.socket, config.cgroup_driver) == ([], "/run/c.sock", "systemd")
    host.put("/etc/containerd/new.toml", "version = 3")
    assert "newer config version" in read(host, "2.3.1", 'version = 2\nimports = ["new.toml"]')[1][0].text
