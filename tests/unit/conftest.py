import socket

import pytest
from support.joined_node import Servers
from support.kubelet import FolderNode
from support.nodes import FolderHost
from support.platforms import PlatformNode
from support.runtime import RuntimeNode


@pytest.fixture
def host(tmp_path):
    return FolderHost(tmp_path)


@pytest.fixture
def folder_node(host, monkeypatch):
    return FolderNode(host, monkeypatch)


@pytest.fixture
def runtime(host, monkeypatch):
    return RuntimeNode(host, monkeypatch)


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"ansible_host=127.0.0.1 ansible_port={reserved.getsockname()[1]}"


@pytest.fixture
def platform(host, monkeypatch):
    with Servers(host) as servers:
        yield lambda name: PlatformNode(name, host, servers, monkeypatch)
