import pytest
from ansible_collections.kubeready.node.plugins.module_utils.formats.proxy_environment import proxy_variable


@pytest.mark.parametrize(
    ("no_proxy", "host", "is_direct"),
    [
        ("", "api.example", False),
        ("", "localhost", True),
        ("", "127.0.0.9", True),
        ("", "::1", True),
        ("*", "10.0.0.1", True),
        ("other, API.example ", "api.example", True),
        ("other api.example", "api.example", False),
        ("example", "api.example", True),
        ("ample", "api.example", False),
        (".example", "api.example", True),
        (".api.example", "api.example", False),
        ("*.example", "api.example", True),
        ("api.example:6443", "api.example", True),
        ("api.example:443", "api.example", False),
        ("https://api.example", "api.example", False),
        ("10.0.0.0/8", "10.1.2.3", True),
        ("10.0.0.1/24", "10.0.0.7", True),
        ("10.0.0.0/24", "10.0.1.7", False),
        ("10.0.0.0/8", "api.example", False),
        ("10.0.0.*", "10.0.0.1", False),
        ("10.0.0.1:6443", "10.0.0.1", True),
        ("fd00::/8", "fd00::1", True),
        ("fd00::/8", "10.0.0.1", False),
        ("fd00:0::1", "fd00::1", True),
        ("[fd00::1]:6443", "fd00::1", True),
        (",:6443,", "api.example", False),
    ],
)
def test_no_proxy(no_proxy, host, is_direct):
    environment = {"HTTPS_PROXY": "proxy:3128", "NO_PROXY": no_proxy}
    assert (proxy_variable(environment, "https", host, 6443) is None) == is_direct


@pytest.mark.parametrize(
    ("environment", "variable"),
    [
        ({"HTTPS_PROXY": "a", "https_proxy": "b"}, "HTTPS_PROXY"),
        ({"HTTPS_PROXY": "", "https_proxy": "b"}, "https_proxy"),
        ({"HTTP_PROXY": "a", "ALL_PROXY": "a"}, None),
        ({"HTTPS_PROXY": "a", "NO_PROXY": "other", "no_proxy": "api"}, "HTTPS_PROXY"),
        ({"HTTPS_PROXY": "a", "no_proxy": "api"}, None),
        ({"HTTPS_PROXY": "http://user:100%@a"}, None),
    ],
)
def test_which_variable_counts(environment, variable):
    assert proxy_variable(environment, "https", "api", 6443) == variable
