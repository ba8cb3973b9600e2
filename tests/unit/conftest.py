import pytest
from support import FolderHost


@pytest.fixture
def host(tmp_path):
    return FolderHost(tmp_path)
