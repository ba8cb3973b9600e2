"""Fixtures of the verify steps. Testinfra's `host` reads the node; `node` drives the kubelet and the playbooks."""

import os
from pathlib import Path
from typing import Any

import pytest
import yaml
from harness import Node


@pytest.fixture
def inventory() -> Path:
    return Path(os.environ["MOLECULE_SCENARIO_DIRECTORY"]) / "inventory/hosts.yml"


@pytest.fixture
def expected(inventory: Path) -> Any:
    (variables,) = yaml.safe_load(inventory.read_text())["all"]["hosts"].values()
    return variables["expected"]


@pytest.fixture
def node(inventory: Path, tmp_path: Path) -> Node:
    (name,) = yaml.safe_load(inventory.read_text())["all"]["hosts"]
    return Node(tmp_path, name, inventory)


@pytest.fixture
def notes() -> Path:
    """A folder that lasts from one step to the next."""
    return Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"])


def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> None:
    if call.excinfo and call.excinfo.errisinstance(pytest.skip.Exception):
        pytest.exit("a verify step may not skip a test", returncode=pytest.ExitCode.TESTS_FAILED)
