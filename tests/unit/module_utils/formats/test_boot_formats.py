import pytest
from ansible_collections.kubeready.node.plugins.module_utils.formats import grub_config, kernel_args

GRUB_CFG = """\
if [ "${next_entry}" ] ; then
   set default="${next_entry}"
else
   set default="DEFAULT"
fi
function load_video {
  insmod all_video
}
menuentry 'Debian' --class os $menuentry_id_option 'gnulinux-simple' {
	linux	/vmlinuz-2 root=/dev/a $extra $vt_handoff
}
submenu 'Advanced' $menuentry_id_option 'advanced' {
	menuentry 'Debian, with Linux 2' $menuentry_id_option 'two' {
		linuxefi /vmlinuz-2 second
	}
	menuentry 'Debian, with Linux 1' $menuentry_id_option 'one' {
		linux /vmlinuz-1 old
	}
}
"""


@pytest.mark.parametrize(
    ("default", "variables", "expected"),
    [
        ("0", {"extra": "a=1"}, (10, "/vmlinuz-2", "root=/dev/a a=1 $vt_handoff")),
        ("1>1", {}, (17, "/vmlinuz-1", "old")),
        ("Advanced>Debian, with Linux 1", {}, (17, "/vmlinuz-1", "old")),
        ("${saved_entry}", {"saved_entry": "advanced>one"}, (17, "/vmlinuz-1", "old")),
        ("0", {"next_entry": "1"}, (14, "/vmlinuz-2", "second")),
        ("${saved_entry}", {"extra": ""}, (10, "/vmlinuz-2", "root=/dev/a  $vt_handoff")),
    ],
)
def test_the_entry_that_boots_next(default, variables, expected):
    assert grub_config.default_entry(GRUB_CFG.replace("DEFAULT", default).split("\n"), variables) == expected


@pytest.mark.parametrize("text", ["", "configfile $prefix/grub.cfg", "blscfg\n" + GRUB_CFG, "}\n}\nlinux"])
def test_a_file_that_does_not_hold_the_entry(text):
    assert grub_config.default_entry(text.split("\n"), {}) is None


def test_quotes_hold_a_word_together_and_init_has_its_own():
    assert kernel_args.split('a b="c d"  e -- f\n') == ["a", 'b="c d"', "e"]


def test_a_name_drops_every_value_but_the_wanted_one():
    assert kernel_args.edit("x=0 xy=1 x y=1 y=2 -- x=0", ["x=1"], ["x", "y=1"]) == "xy=1 y=2 x=1 -- x=0"
