import subprocess

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host.errors import NodeError
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed
from ansible_collections.kubeready.node.plugins.module_utils.topics.cgroups.fix import ensure_boot_args
from ansible_collections.kubeready.node.plugins.module_utils.topics.cgroups.grub import DROP_IN
from ansible_collections.kubeready.node.plugins.module_utils.topics.cgroups.undo import UNDO
from support.kernel import link
from support.undo import roll_back

GRUB_CFG, DEFAULTS = "/boot/grub/grub.cfg", "/etc/default/grub"
V1, V2 = "systemd.unified_cgroup_hierarchy=0", "systemd.unified_cgroup_hierarchy=1"


def fix(host, present=(), absent=(), check_mode=False):
    change = host.change(UNDO, check_mode)
    ensure_boot_args(change, list(present), list(absent))
    return change.result()


def booted_with(host):
    return host.read(GRUB_CFG).split("\n")[1].split()[2:]


@pytest.fixture
def grub(host):
    def generate(argv):
        """A real shell reads the drop-in, as it does in grub-mkconfig."""
        script = (
            'for f; do if [ -e "$f" ]; then . "$f"; fi; done; echo "$K $GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT"'
        )
        files = [host.path("/etc/default/grub"), host.path(DROP_IN)]
        line = subprocess.check_output(["sh", "-ec", script, "sh", *files], text=True)
        return f"menuentry 'Linux' {{\n\tlinux {line}}}\n"

    host.put("/proc/cmdline", "BOOT_IMAGE=/vmlinuz root=/dev/a")
    host.put("/run/placeholder")
    host.put("/usr/bin/grub-mkconfig", "for x in ${sysconfdir}/default/grub.d/*.cfg")
    settings = f'K=/vmlinuz\nGRUB_CMDLINE_LINUX="root=/dev/a {V1}"\nGRUB_CMDLINE_LINUX_DEFAULT=\'* a="b c" nomem\'\n'
    host.put("/etc/default/grub", settings)
    host.programs.update({"grub-mkconfig": generate, "grub-script-check": ""})
    host.put(GRUB_CFG, generate([]))
    return host


def test_grub_keeps_other_arguments_and_what_earlier_runs_set(grub):
    assert "next reboot" in fix(grub, [V2], ["systemd.unified_cgroup_hierarchy"])["notes"][0]
    fix(grub, ["x=1"], ["nomem"])
    assert booted_with(grub) == ["root=/dev/a", V2, "x=1", "*", 'a="b', 'c"']
    assert not fix(grub, [V2], [V1])["changed"]
    fix(grub, [V1], [V2])
    assert [word for word in booted_with(grub) if "=" in word][:3] == ["root=/dev/a", "x=1", V1]


def test_check_mode_runs_no_generator(grub):
    before = grub.snapshot()
    assert fix(grub, [V2], [V1], check_mode=True)["changed"]
    assert (grub.snapshot(), grub.ran) == (before, [])


@pytest.mark.parametrize(
    ("pending", "complaint"),
    [
        ("K=/vmlinuz-new", "boot /vmlinuz-new in place of /vmlinuz"),
        ("GRUB_CMDLINE_LINUX=", "lack root=/dev/a"),
        ('GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX nosmp"', "have nosmp"),
    ],
)
def test_a_pending_edit_is_not_activated(grub, pending, complaint):
    grub.put("/etc/default/grub", grub.read("/etc/default/grub") + pending)
    before = grub.read(GRUB_CFG)
    with pytest.raises(NodeError, match=complaint):
        fix(grub, [V2], [V1])
    assert (grub.read(GRUB_CFG), grub.read(DROP_IN)) == (before, None)


def test_a_syntax_error_restores_the_earlier_drop_in(grub):
    fix(grub, ["x=1"])
    before = grub.read(GRUB_CFG), grub.read(DROP_IN)
    grub.programs["grub-script-check"] = Completed(1, "", "Syntax error at line 2")
    with pytest.raises(NodeError, match="Syntax error"):
        fix(grub, [V2])
    assert (grub.read(GRUB_CFG), grub.read(DROP_IN)) == before


def test_a_run_that_died_before_grub_cfg_is_completed(grub):
    before = grub.read(GRUB_CFG)
    fix(grub, [V2], [V1])
    grub.put(GRUB_CFG, before)
    assert fix(grub, [V2], [V1])["changes"] == [f"{GRUB_CFG}: regenerate"]


@pytest.mark.parametrize(
    ("path", "content", "complaint"),
    [
        ("/proc/cmdline", "initrd=\\EFI\\initrd root=/dev/a", "none of GRUB"),
        ("/proc/cmdline", "BOOT_IMAGE=vmlinuz BOOTIF=01-aa", "from the network"),
        ("/run/ostree-booted", "", "ostree"),
        ("/run/systemd/container", "lxc", "container"),
        ("/etc/fstab", "/dev/b /boot ext4 defaults 0 2", "not mounted"),
        ("/usr/bin/grub-mkconfig", ". /etc/default/grub", "reads no /etc/default/grub.d"),
    ],
)
def test_refusals_change_nothing(grub, path, content, complaint):
    grub.put(path, content)
    before = grub.snapshot()
    with pytest.raises(NodeError, match=complaint):
        fix(grub, [V2])
    assert grub.snapshot() == before


@pytest.mark.parametrize("word", ["a b", "a=$(id)", "a\n", "", "--", "root", "console=tty0", "rd.lvm.lv=vg/root"])
def test_words_that_are_not_taken(grub, word):
    with pytest.raises(NodeError, match=r"plain kernel argument|boots at all"):
        fix(grub, absent=[word])


@pytest.fixture
def pi(host):
    host.put("/proc/cmdline", "coherent_pool=1M cgroup_disable=memory root=PARTUUID=1 rootwait")
    host.put("/boot/cmdline.txt", "DO NOT EDIT THIS FILE\n")
    host.put("/boot/firmware/cmdline.txt", b"root=PARTUUID=1 rootwait\r\n\xe9\n")
    return host


def test_cmdline_txt_stays_one_line(pi):
    assert fix(pi, ["cgroup_enable=memory"])["changed"]
    assert pi.read_bytes("/boot/firmware/cmdline.txt") == b"root=PARTUUID=1 rootwait cgroup_enable=memory\r\n\xe9\n"
    assert not fix(pi, ["cgroup_enable=memory"])["changed"]


def test_a_cmdline_txt_that_the_firmware_does_not_read(pi):
    pi.put("/boot/firmware/config.txt", "[all]\ncmdline=nobtcmd.txt\n")
    with pytest.raises(NodeError, match="names another file"):
        fix(pi, ["cgroup_enable=memory"])


@pytest.fixture
def grubby(host):
    words = ["ro", "cgroup_disable=memory", "cgroup_disable=rdma"]

    def answer(argv):
        options = dict(option[2:].split("=", 1) for option in argv[1:] if "=" in option)
        if "update-kernel" in options and host.exists(DEFAULTS) and argv[-1] != "--no-etc-grub-update":
            host.put(DEFAULTS, "overwritten")
        added = options.get("args", "").split()
        dropped = options.get("remove-args", "").split()
        names = {word.split("=")[0] for word in added}
        words[:] = [word for word in words if word not in dropped and word.split("=")[0] not in names] + added
        return f'index=0\nkernel="/boot/vmlinuz"\nargs="{" ".join(words)}"\nroot="/dev/a"\n'

    host.put("/proc/cmdline", "BOOT_IMAGE=(hd0,gpt2)/vmlinuz ro")
    host.put("/boot/grub2/grub.cfg", "blscfg\n")
    host.programs["grubby"] = answer
    return host


def test_grubby_keeps_other_values_of_a_name(grubby):
    assert fix(grubby, ["cgroup_disable=misc"], ["cgroup_disable=memory"])["changed"]
    assert 'args="ro cgroup_disable=rdma cgroup_disable=misc"' in grubby.output(["grubby", "--info=DEFAULT"])
    assert not fix(grubby, ["cgroup_disable=misc"], ["cgroup_disable=memory"])["changed"]


def test_a_grubby_that_does_nothing_is_found_out(grubby):
    grubby.programs["grubby"] = 'kernel=/boot/vmlinuz\nargs="ro"\n'
    with pytest.raises(NodeError, match="other arguments"):
        fix(grubby, [V2])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            'GRUB_CMDLINE_LINUX="ro"\nGRUB_CMDLINE_LINUX_DEFAULT="console=ttyS0,115200  net.ifnames=0"\n',
            'GRUB_CMDLINE_LINUX="ro x=1"\nGRUB_CMDLINE_LINUX_DEFAULT="console=ttyS0,115200  net.ifnames=0"\n',
        ),
        (
            'GRUB_CMDLINE_LINUX_DEFAULT="a "\nGRUB_CMDLINE_LINUX=""\n',
            'GRUB_CMDLINE_LINUX_DEFAULT="a x=1 "\nGRUB_CMDLINE_LINUX=""\n',
        ),
        (
            "#GRUB_CMDLINE_LINUX=a\nGRUB_CMDLINE_LINUX_DEFAULT='cgroup_disable=memory a' # caf\xe9",
            "#GRUB_CMDLINE_LINUX=a\nGRUB_CMDLINE_LINUX_DEFAULT='a x=1' # caf\xe9",
        ),
        (
            'GRUB_CMDLINE_LINUX="a cgroup_disable=memory"\nGRUB_CMDLINE_LINUX+=" $b"\n',
            'GRUB_CMDLINE_LINUX="a"\nGRUB_CMDLINE_LINUX+=" $b x=1"\n',
        ),
    ],
)
def test_grubby_is_kept_from_the_defaults_and_a_rollback_restores_them(grubby, before, after):
    grubby.put("/run/.keep")
    file = grubby.put(DEFAULTS, before)
    fix(grubby, ["x=1"], ["cgroup_disable=memory"])
    assert file.read_text() == after
    assert roll_back(grubby, gates=["boot_args"])["refused"] == []
    assert file.read_text() == before
    assert 'args="ro cgroup_disable=rdma cgroup_disable=memory"' in grubby.output(["grubby", "--info=DEFAULT"])


def test_what_grubby_rewrites_is_backed_up(grubby):
    files = ("/boot/loader/entries/a.conf", "/boot/efi/EFI/redhat/grubenv", "/etc/kernel/cmdline")
    for path in files:
        grubby.put(path, f"the old {path}")
    link(grubby, "/boot/grub2/grubenv", "../efi/EFI/redhat/grubenv")
    grubby.put("/run/.keep")
    fix(grubby, ["x=1"])
    backups = set(map(grubby.read, grubby.glob("/var/lib/kubeready/undo/test-run/*")))
    assert {f"the old {path}" for path in files} <= backups
    assert roll_back(grubby, gates=["boot_args"])["refused"] == []
    assert "x=1" not in grubby.output(["grubby", "--info=DEFAULT"])


@pytest.mark.parametrize("value", ['"$(cat /etc/args)"', '"a \\\n b"', "a", '"a=\\"b c\\""'])
def test_defaults_that_only_a_shell_can_read_are_refused(grubby, value):
    grubby.put(DEFAULTS, f"GRUB_CMDLINE_LINUX={value}\n")
    before = grubby.snapshot()
    with pytest.raises(NodeError, match="grub:1 is no plain list"):
        fix(grubby, ["x=1"])
    assert grubby.snapshot() == before


def test_the_defaults_go_back_if_grubby_fails(grubby):
    file = grubby.put(DEFAULTS, 'GRUB_CMDLINE_LINUX="ro"\n')
    grubby.programs["grubby"] = 'kernel=/boot/vmlinuz\nargs="ro"\n'
    with pytest.raises(NodeError, match="other arguments"):
        fix(grubby, [V2])
    assert file.read_text() == 'GRUB_CMDLINE_LINUX="ro"\n'


@pytest.mark.parametrize("config", ["/boot/grub2/grub.cfg", "/boot/efi/EFI/redhat/grub.cfg"])
def test_grubby_is_not_used_where_grub_has_its_own_menu(grubby, config):
    grubby.put(config, "menuentry 'Linux' {\n\tlinux /vmlinuz ro\n}\n")
    grubby.put("/sys/firmware/efi/.keep")
    link(grubby, "/etc/grub2-efi.cfg", f"..{config}")
    grubby.put("/usr/bin/grub2-mkconfig", ". /etc/default/grub")
    grubby.programs["grub2-mkconfig"] = ""
    with pytest.raises(NodeError, match="by hand"):
        fix(grubby, [V2])
    assert grubby.ran == []
