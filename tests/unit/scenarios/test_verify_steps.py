"""A verify step of Molecule must not pass without running a test. None of this needs the VM."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

PROJECT = Path(__file__).resolve().parents[3]
SCENARIOS = sorted((PROJECT / "molecule").glob("*/molecule.yml"))
GUARD = "../pattern/guard"


def run_verify_step(folder: Path, test_source: str | None) -> subprocess.CompletedProcess[str]:
    """Run the real Molecule on a scenario of one step, whose own folder holds this test or is missing."""
    root = folder / "molecule"
    shutil.copytree(PROJECT / "molecule/pattern/guard", root / "pattern/guard")
    shutil.copy(PROJECT / "molecule/conftest.py", root)
    folders = " ".join(f"'{PROJECT / name}'" for name in ("molecule", "tests/lab", "tests/unit"))
    (root / "pytest.ini").write_text(f"[pytest]\npythonpath = {folders}\n")
    (root / "probe").mkdir()
    scenario = {
        "prerun": False,
        "verifier": {"name": "testinfra"},
        "scenario": {"test_sequence": [f"verify step {GUARD}"]},
    }
    (root / "probe/molecule.yml").write_text(yaml.safe_dump(scenario))
    if test_source is not None:
        (root / "probe/step").mkdir()
        (root / "probe/step/test_step.py").write_text(test_source)
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    return subprocess.run(
        ["molecule", "test", "--scenario-name", "probe"],
        cwd=folder,
        env={**os.environ, "PATH": path, "ANSIBLE_HOME": str(folder / "home")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def test_a_step_with_a_passing_test_passes(tmp_path: Path) -> None:
    done = run_verify_step(tmp_path, "def test_sum():\n    assert 1 + 1 == 2\n")
    assert done.returncode == 0, done.stdout
    assert "2 passed" in done.stdout


@pytest.mark.parametrize(
    ("test_source", "complaint"),
    [
        (None, "this verify step runs no test"),
        ("import pytest\ndef test_absent():\n    pytest.skip('no node')\n", "may not skip a test"),
    ],
    ids=["missing-folder", "skipped-test"],
)
def test_a_step_that_runs_no_test_fails(tmp_path: Path, test_source: str | None, complaint: str) -> None:
    done = run_verify_step(tmp_path, test_source)
    assert done.returncode != 0
    assert complaint in done.stdout


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.parent.name)
def test_every_step_is_guarded_and_names_what_exists(scenario: Path) -> None:
    steps = [step.split() for step in yaml.safe_load(scenario.read_text())["scenario"]["test_sequence"]]
    verify_steps = [arguments for action, *arguments in steps if action == "verify"]
    assert verify_steps
    # One folder beside the guard, as a second one's tests would hide that the first has none.
    assert [arguments[1:] for arguments in verify_steps] == [[GUARD]] * len(verify_steps)
    # Molecule also passes over a side effect whose playbook is missing.
    assert [path for _, *paths in steps for path in paths if not (scenario.parent / path).exists()] == []
