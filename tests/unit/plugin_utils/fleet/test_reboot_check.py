"""The saved lab node, on a disk that is made of a folder."""

import shutil

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import REBOOT_CHECKS
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.reboot_check import reboot_entry
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.gather import add_section
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from support.nodes import saved_facts, surveyed
from support.reports import WAIVER, printed, swapping_facts

OLD, NEW = "6.1.0-9-amd64", "6.1.0-10-amd64"
MODULES = ("overlay", "br_netfilter", "nf_conntrack", "ip_vs", "veth", "ixgbe", "xfs", "zfs", "crc32c_intel")


def install(host, release, without=(), config="CONFIG_MEMCG=y\n"):
    host.put(f"/boot/vmlinuz-{release}", "kernel")
    host.put(f"/boot/initrd.img-{release}", "initrd")
    host.put(f"/boot/config-{release}", config)
    host.put(f"/lib/modules/{release}/kernel/any.ko")
    listed = (f"kernel/{name}.ko.xz:\n" for name in MODULES if name not in without)
    host.put(f"/lib/modules/{release}/modules.dep", "".join(listed))


def grub(host, *releases, arguments="root=UUID=1234"):
    entries = (
        f"menuentry '{each}' {{\nlinux /vmlinuz-{each} {arguments}\ninitrd /initrd.img-{each}\n}}\n"
        for each in releases
    )
    host.put("/boot/grub/grub.cfg", 'set default="${saved_entry}"\n' + "".join(entries))


@pytest.fixture
def disk(host):
    host.put("/proc/sys/kernel/osrelease", f"{OLD}\n")
    host.put("/proc/cmdline", f"BOOT_IMAGE=/vmlinuz-{OLD} root=UUID=1234\n")
    loaded = (f"{name} 1 0 - Live 0x0{' (POE)' * (name == 'zfs')}\n" for name in MODULES if name != "ip_vs")
    host.put("/proc/modules", "".join(loaded))
    host.put("/proc/self/mountinfo", "1 0 8:1 / / rw - xfs /dev/sda1 rw\n")
    driver = host.put("/sys/class/net/eth0/device/driver/bind").with_name("module")
    driver.symlink_to(host.put("/sys/module/ixgbe/version").parent)
    host.put("/dev/disk/by-uuid/1234")
    host.put("/etc/fstab", "UUID=1234 / xfs defaults 0 0\n")
    install(host, OLD)
    install(host, NEW)
    grub(host, NEW, OLD)
    return host


def checked(disk, facts=None, **intent):
    node = Node(facts or saved_facts(), Intent(**intent))
    for check in (each for each in REBOOT_CHECKS if each.applies(node)):
        add_section(
            node.facts, check.name, lambda check=check: surveyed(disk, lambda survey: check.gather(survey, node))
        )
    return reboot_entry(node)


def blockers(entry):
    return {each["id"]: each["summary"] for each in entry["findings"] if each["severity"] == "blocker"}


def test_a_whole_kernel_comes_back(disk):
    entry = checked(disk)
    assert (entry["status"], entry["node"]["next_kernel"], entry["findings"]) == ("ready", NEW, [])
    assert printed({"a": {**entry, "reboot_check": "go"}})[0].endswith(f"would come back with kernel {NEW})")


@pytest.mark.parametrize("module", ["overlay", "br_netfilter", "nf_conntrack", "veth", "ixgbe", "xfs", "zfs"])
def test_a_module_in_use_must_be_there(disk, module):
    install(disk, NEW, without=[module])
    assert blockers(checked(disk)) == {"boot.kernel_lacks": f"the next boot's kernel, {NEW}, lacks {module}"}
    disk.put(f"/lib/modules/{NEW}/modules.builtin", f"kernel/{module}.ko\n")
    assert blockers(checked(disk)) == {}


def test_a_module_that_nothing_needs_may_go(disk):
    install(disk, NEW, without=["ip_vs", "crc32c_intel"])
    assert blockers(checked(disk)) == {}
    assert blockers(checked(disk, proxy_mode="ipvs"))["boot.kernel_lacks"].endswith("lacks ip_vs")


def test_an_argument_or_a_build_option_can_take_something_away(disk):
    install(disk, NEW, config="# CONFIG_MEMCG is not set\n")
    grub(disk, NEW, arguments="module_blacklist=floppy,br-netfilter")
    assert blockers(checked(disk))["boot.kernel_lacks"].endswith("lacks br_netfilter, CONFIG_MEMCG")


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda disk: (disk.root / f"boot/vmlinuz-{NEW}").unlink(), f"/boot/vmlinuz-{NEW} is missing or empty"),
        (lambda disk: (disk.root / f"boot/initrd.img-{NEW}").unlink(), "no initial RAM disk in /boot"),
        (lambda disk: disk.put(f"/boot/initrd.img-{NEW}"), f"/boot/initrd.img-{NEW} is missing or empty"),
        (lambda disk: shutil.rmtree(disk.root / f"lib/modules/{NEW}"), "modules.dep is missing"),
        (lambda disk: grub(disk, NEW, arguments="root=UUID=9999"), "its root, UUID=9999, does not exist"),
    ],
)
def test_a_kernel_that_is_not_whole(disk, damage, said):
    damage(disk)
    [(finding_id, summary)] = blockers(checked(disk)).items()
    assert (finding_id, summary.endswith(said)) == ("boot.kernel_broken", True), summary


@pytest.mark.parametrize(("root", "status"), [("UUID=1234", "ready"), ("UUID=gone", "blocked")])
def test_grubby_names_the_kernel_and_its_root(disk, root, status):
    disk.put("/boot/grub/grub.cfg", "blscfg\n")
    disk.programs["grubby"] = f'index=0\nkernel="/boot/vmlinuz-{OLD}"\nargs="ro $tuned_params"\nroot="{root}"\n'
    entry = checked(disk)
    assert (entry["status"], entry["node"]["next_kernel"]) == (status, OLD)


def test_only_the_kernel_that_the_loader_takes_counts(disk):
    install(disk, NEW, without=["overlay"])
    disk.put("/boot/grub/grubenv", f"saved_entry={OLD}\n")
    assert checked(disk)["status"] == "ready"
    disk.put("/boot/grub/grubenv", f"saved_entry={OLD}\nnext_entry={NEW}\n")
    assert checked(disk)["status"] == "blocked"


def test_an_image_may_be_a_link_or_have_one(disk):
    (disk.root / f"boot/vmlinuz-{OLD}").unlink()
    (disk.root / f"boot/vmlinuz-{OLD}").symlink_to(disk.put(f"/lib/modules/{OLD}/vmlinuz", "kernel"))
    (disk.root / "boot/vmlinuz").symlink_to(f"vmlinuz-{NEW}")
    for name, release in ((f"/@/boot/vmlinuz-{OLD}", OLD), ("/boot/vmlinuz", NEW)):
        disk.put("/boot/grub/grub.cfg", f"menuentry a {{\nlinux {name}\n}}\n")
        entry = checked(disk)
        assert (entry["node"]["next_kernel"], entry["findings"]) == (release, [])


def test_under_another_loader_the_newest_is_judged(disk):
    disk.put("/proc/cmdline", "root=UUID=1234\n")
    disk.put("/lib/modules/6.9.0-1-amd64/modules.dep")
    install(disk, "6.8.0-1-arm64")
    entry = checked(disk)
    assert (entry["status"], entry["node"]["next_kernel"], entry["findings"][0]["severity"]) == ("ready", NEW, "info")
    install(disk, NEW, without=["overlay"])
    assert list(blockers(checked(disk))) == ["boot.kernel_lacks"]


def test_a_kernel_that_cannot_be_seen_is_no_pass(disk):
    disk.put("/run/ostree/staged-deployment")
    assert checked(disk)["status"] == "unknown"


@pytest.mark.parametrize(
    ("line", "blocks"),
    [
        ("UUID=99 /data ext4 defaults 0 2", True),
        ("/dev/sdz1 /data ext4", True),
        ("UUID=99 /data ext4 defaults,nofail 0 2", False),
        ("UUID=99 /data ext4 noauto", False),
        ("UUID=99 none swap sw", False),
        ("#UUID=99 /data ext4 defaults", False),
        ("nas:/data /data nfs defaults", False),
    ],
)
def test_a_device_of_fstab_must_exist(disk, line, blocks):
    disk.put("/etc/fstab", f"{line}\n")
    assert list(blockers(checked(disk))) == ["boot.device_missing"] * blocks


def test_swap_blocks_if_it_returns_whatever_the_waivers(disk):
    assert list(blockers(checked(disk, swapping_facts()))) == ["swap.active"]
    assert checked(disk, swapping_facts(), waivers={"swap.active": WAIVER})["status"] == "blocked"
    until_reboot = swapping_facts()
    until_reboot["sections"]["swap"]["sources"] = []
    assert checked(disk, until_reboot)["status"] == "ready"


@pytest.mark.parametrize(
    ("finding_id", "forget"),
    [
        ("modules.missing", lambda facts: facts["kernel_modules"]["modules"]["br_netfilter"].update(listed_in=None)),
        ("sysctl.network", lambda facts: facts["network_sysctls"]["net.ipv4.ip_forward"].update(at_boot=None)),
        ("kubelet.not_running", lambda facts: facts["kubelet"]["unit"].update(enabled=False)),
        ("runtime.not_running", lambda facts: facts["runtime"]["services"]["containerd"]["unit"].update(enabled=False)),
    ],
)
def test_what_holds_only_until_the_reboot_blocks(disk, finding_id, forget):
    facts = saved_facts()
    forget(facts["sections"])
    assert list(blockers(checked(disk, facts))) == [finding_id]


def test_a_machine_that_is_no_node_may_have_swap(disk):
    facts = swapping_facts()
    facts["sections"]["kubelet"].update(state="absent", config=None)
    assert checked(disk, facts)["status"] == "ready"
    disk.put(f"/boot/initrd.img-{NEW}")
    assert list(blockers(checked(disk, facts))) == ["boot.kernel_broken"]
    facts["sections"]["system"]["is_control_plane"] = True
    assert "swap.active" in blockers(checked(disk, facts))
