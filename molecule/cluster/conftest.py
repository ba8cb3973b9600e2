import pytest
from cluster.view import Cluster


@pytest.fixture
def cluster(tmp_path):
    return Cluster(tmp_path)
