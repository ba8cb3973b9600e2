from types import SimpleNamespace

from ansible_collections.kubeready.node.plugins.callback.command import CallbackModule


def test_a_plans_diff_is_shown_under_its_host_with_no_control_character(capsys):
    returned = {"diff": {"prepared": "-/swap.img none swap\x1b[2J\n+/swap.img none swap noauto\n"}}
    CallbackModule().v2_on_file_diff(SimpleNamespace(_host=SimpleNamespace(name="a"), _task=None, _result=returned))
    assert capsys.readouterr().out == "a:\n-/swap.img none swap?[2J\n+/swap.img none swap noauto\n\n"
