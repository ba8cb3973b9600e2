from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible_collections.kubeready.node.plugins.plugin_utils.model.patterns import exactly
from hypothesis import example, given, settings
from hypothesis import strategies as st


@settings(deadline=None)
@given(st.lists(st.text("ab ,:!&~@*?[]0\\.ü", min_size=1, max_size=4), min_size=1, max_size=8, unique=True))
@example(["all", "a", "fe80::1", "a:22", "a[0]", "a0"])
def test_ansible_matches_each_host_and_no_other(names):
    inventory = InventoryManager(DataLoader(), parse=False)
    for name in names:
        inventory.add_host(name, "all")
    for name in names:
        assert [host.name for host in inventory.get_hosts([exactly(name)])] == [name]
