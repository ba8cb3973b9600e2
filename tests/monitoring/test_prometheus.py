"""metrics.prom and the sample alerts, before Debian's node exporter and promtool. Both are unpacked, not installed."""

import json
import re
import shlex
import socket
import subprocess
import urllib.request

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.report.baseline import with_baseline
from ansible_collections.kubeready.node.plugins.plugin_utils.report.files import write_reports
from support.incidents import saved_incident
from support.playbooks import NO_PYTHON, PROJECT, command
from support.reports import entry_of, fleet

EXAMPLES = PROJECT / "examples/monitoring"
ODD_NAME = 'a "b" \\ c\n{d} é'
START = "1970-01-01T00:00:00Z"
"""Where promtool's clock starts."""
HOLDS_KURED = re.search(r"--alert-filter-regexp=(\S+)", (PROJECT / "docs/monitoring.md").read_text())[1]


@pytest.fixture(scope="module")
def programs():
    cache = PROJECT / ".cache/prometheus"
    if not (cache / "stamp").exists():
        cache.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "prometheus", "prometheus-node-exporter"], cwd=cache, check=True)
        for package in cache.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, cache], check=True)
        (cache / "stamp").touch()
    return cache / "usr/bin"


@pytest.fixture
def scrape(programs, tmp_path):
    """Return the lines that the exporter serves of the report folder."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    (tmp_path / "textfiles").mkdir()
    (tmp_path / "textfiles/kubeready.prom").symlink_to(tmp_path / "metrics.prom")
    options = ["--collector.disable-defaults", "--collector.textfile", "--collector.textfile.directory=textfiles"]
    exporter = subprocess.Popen(
        [programs / "prometheus-node-exporter", f"--web.listen-address={address}", *options],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
    )
    assert any(b"Listening on" in line for line in exporter.stderr)

    def served():
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{address}/metrics") as answer:
            lines = answer.read().decode().splitlines()
        assert "node_textfile_scrape_error 0" in lines
        return [line for line in lines if line.startswith("kubeready_")]

    yield served
    exporter.kill()
    exporter.communicate()


def firing(programs, directory, lines, after, names=".*"):
    """Ask promtool which alerts fire, as kured asks Prometheus. It tells that only by failing to find none."""
    series = [
        {"series": name, "values": f"{float(value):.0f}+0x300"}
        for name, value in (line.rsplit(" ", 1) for line in lines)
    ]
    query = {"expr": f'ALERTS{{alertstate="firing",alertname=~"{names}"}}', "eval_time": after, "exp_samples": []}
    tests = [{"interval": "1m", "input_series": series, "promql_expr_test": [query]}]
    (directory / "test.yml").write_text(json.dumps({"rule_files": [str(EXAMPLES / "alerts.yml")], "tests": tests}))
    done = subprocess.run(
        [programs / "promtool", "test", "rules", "test.yml"], cwd=directory, capture_output=True, text=True
    )
    alerts = re.findall(r'alertname="Kubeready(\w+)"[^}]*?(?:host="([^"]*)"[^}]*)?}', done.stdout + done.stderr)
    assert bool(alerts) == bool(done.returncode), done
    return sorted(alerts)


def audited(entry, reboot_check="go", **more):
    return {**entry, "audited_at": START, "reboot_check": reboot_check, **more}


def test_promtool_and_the_exporter_take_every_line(programs, scrape, tmp_path):
    entries = {**fleet(), ODD_NAME: entry_of(saved_incident("healthy-control-plane")["facts"])}
    write_reports(tmp_path, {name: with_baseline(audited(entry), entries["node-2"]) for name, entry in entries.items()})
    text = (tmp_path / "metrics.prom").read_bytes()
    subprocess.run([programs / "promtool", "check", "metrics"], input=text, check=True)
    lines = scrape()
    assert len(lines) == sum(not line.startswith(b"#") for line in text.splitlines())
    assert {line.partition("{")[0] for line in lines} == set(re.findall(r"# TYPE (\w+)", text.decode()))
    assert r'kubeready_host_status{host="a \"b\" \\ c {d} é",status="ready"} 1' in lines


def test_each_alert_fires_for_its_own_fault(programs, scrape, tmp_path):
    hosts = fleet()
    entries = {
        "fine": audited(hosts["node-10"], certificates={"/ca.crt": "1971-01-01T00:00:00Z"}),
        "down": audited(hosts["node-2"], "stop"),
        "lost": {**hosts["node-4"], "audited_at": START},
        "ending": audited(hosts["node-10"], certificates={"/ca.crt": "1970-01-10T00:00:00Z"}),
    }
    write_reports(tmp_path, entries)
    lines = scrape()
    assert 'kubeready_certificate_daysleft{certificate="/ca.crt",host="ending"} 9' in lines
    assert firing(programs, tmp_path, lines, "90m") == [
        ("CertificateEnds", "ending"),
        ("NodeBlocked", "down"),
        ("NodeUnchecked", "lost"),
        ("RebootUnsafe", "down"),
        ("RebootUnsafe", "lost"),
    ]


def test_kured_is_held_unless_a_fresh_check_says_go(programs, scrape, tmp_path):
    write_reports(tmp_path, {"a": audited(entry_of("healthy"), certificates={"/ca.crt": "1970-01-10T00:00:00Z"})})
    assert firing(programs, tmp_path, scrape(), "90m", HOLDS_KURED) == []
    assert firing(programs, tmp_path, scrape(), "3h", HOLDS_KURED) == [("AuditStale", "")]
    assert firing(programs, tmp_path, [], "15m", HOLDS_KURED) == [("AuditStale", "")]
    write_reports(tmp_path, {"a": audited(entry_of("healthy"), "stop")})
    assert firing(programs, tmp_path, scrape(), "1m", HOLDS_KURED) == [("RebootUnsafe", "a")]


def test_the_sample_service_writes_what_the_exporter_serves(scrape, tmp_path):
    (tmp_path / "hosts.ini").write_text(f"a {NO_PYTHON} ansible_become=false\n")
    line = (EXAMPLES / "kubeready.service").read_text().partition("ExecStart=")[2].replace("\\\n", "")
    done = command(tmp_path, *shlex.split(re.sub("/etc/kubeready|/var/lib/kubeready-reports", str(tmp_path), line)))
    assert done.returncode == 0, done.stdout
    assert 'kubeready_reboot_safe{host="a"} 0' in scrape()
