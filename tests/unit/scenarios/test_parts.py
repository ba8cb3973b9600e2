"""No slow test is left out of the parts, and the runner remembers rightly. None of this needs the VM."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[3]


def python(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "PYTHONPATH": "molecule", "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def table(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "molecule")
    from parts import table

    return table


def test_every_lab_test_is_in_one_part_and_every_entry_names_a_test(table):
    collected = python(PROJECT, "-m", "pytest", "--collect-only", "-q", "tests/lab")
    assert collected.returncode == 0, collected.stdout
    tests = [line for line in collected.stdout.splitlines() if "::" in line]
    assert {table.part_of(test) for test in tests} == set(table.TESTS)
    starts = [start for starts in table.TESTS.values() for start in starts]
    assert len(starts) == len(set(starts))
    assert [start for start in starts if not any(test.startswith(start) for test in tests)] == []


def test_a_test_of_no_part_is_refused(table):
    with pytest.raises(LookupError, match="in no part"):
        table.part_of("test_novel.py::test_it")


def test_every_scenario_and_folder_of_tests_is_a_part(table):
    scenarios = {path.parent.name for path in PROJECT.glob("molecule/*/molecule.yml")}
    assert set(table.TARGETS) == {*scenarios, "browser", "monitoring"}
    assert len(table.PARTS) == len(set(table.PARTS))
    folders = {path.relative_to(PROJECT).parts[1] for path in PROJECT.glob("tests/**/test_*.py")}
    assert folders == {"unit", "lab", "browser", "monitoring"}


TABLE = """
TARGETS = {}
TESTS = {"one": ("test_one.py",), "two": ("test_two.py",)}
PARTS = tuple(TESTS)
"""
TESTS = """
import os, pathlib, pytest

@pytest.mark.parametrize("name", {names})
def test_it(name):
    with open(".cache/ran", "a") as ran:
        ran.write(name)
    if (deed := pathlib.Path(".cache", name)).exists():
        exec(deed.read_text())
"""


class Checkout:
    """The real runner over two small parts: `one` has the tests a and b, and `two` has c."""

    def __init__(self, root: Path) -> None:
        self.root = root
        for package in ("lab", "parts"):
            shutil.copytree(PROJECT / "molecule" / package, root / "molecule" / package)
        self.append("molecule/parts/table.py", TABLE)
        self.append("tests/lab/pytest.ini", "[pytest]\naddopts = -p parts.plugin --disable-plugin-autoload\n")
        self.append("tests/lab/test_one.py", TESTS.format(names=["a", "b"]))
        self.append("tests/lab/test_two.py", TESTS.format(names=["c"]))
        self.append(".gitignore", ".cache\n")
        subprocess.run(["git", "init", "--quiet", root], check=True)

    def append(self, name: str, text: str = "\n") -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / name).open("a") as file:
            file.write(text)

    def run(self, *parts: str) -> tuple[int, str]:
        """The exit code, and the tests that ran."""
        self.append(".cache/ran", "")
        code = python(self.root, "-m", "parts", *parts).returncode
        ran = (self.root / ".cache/ran").read_text()
        (self.root / ".cache/ran").unlink()
        return code, ran


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_only_an_edit_that_bears_on_a_part_runs_it_again(checkout):
    assert checkout.run() == (0, "abc")
    checkout.append("docs/lab.md")
    checkout.append("tests/unit/test_other.py")
    assert checkout.run() == (0, "")
    checkout.append("tests/lab/test_two.py")
    assert checkout.run() == (0, "c")
    checkout.append("plugins/modules/swap.py")
    assert checkout.run() == (0, "abc")
    assert checkout.run("one") == (0, "ab")
    assert checkout.run("three") == (2, "")


@pytest.mark.parametrize("deed", ["assert False", "pytest.skip()", "os._exit(1)"])
def test_a_run_resumes_at_the_test_that_did_not_pass(checkout, deed):
    checkout.append(".cache/b", deed)
    assert checkout.run() == (1, "abc")
    listing = python(checkout.root, "-m", "parts", "--list").stdout
    assert [line.split()[:2] for line in listing.splitlines()[1:]] == [["one", "failed"], ["two", "passed"]]
    (checkout.root / ".cache/b").unlink()
    assert checkout.run() == (0, "b")


def test_a_pass_across_an_edit_is_not_remembered(checkout):
    checkout.append(".cache/c", "open('galaxy.yml', 'w').close()")
    assert checkout.run("two") == (0, "c")
    (checkout.root / "galaxy.yml").unlink()
    (checkout.root / ".cache/c").unlink()
    assert "passed on another tree" in python(checkout.root, "-m", "parts", "--list").stdout
