import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host import systemd


@pytest.mark.parametrize(
    "trace",
    [
        "/etc/systemd/system/k3s.service",
        "/lib/systemd/system/k3s.service",
        "/run/systemd/transient/k3s.service",
        "/run/systemd/generator.late/k3s.service",
        # It runs on, though its file was deleted.
        "/run/systemd/units/invocation:k3s.service",
    ],
)
def test_systemd_is_asked_about_a_unit_that_has_any_trace(host, trace):
    assert not systemd.may_know(host, "k3s.service")
    host.put(trace, "")
    assert systemd.may_know(host, "k3s.service")
