import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.ansible.command_line import refuse_stray_words
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput


@pytest.mark.parametrize(
    ("text", "lost"),
    [("kubeready_skip=swap dns", "dns"), ("a=1 kubeready_hosts=x, y b=2", "y"), ("kubeready_query=a == b", "==")],
)
def test_a_word_that_ansible_would_drop_is_named(text, lost):
    with pytest.raises(BadInput, match=f"'{lost}' would be lost"):
        refuse_stray_words([text])


def test_quotes_json_and_other_peoples_variables_pass():
    given = ['kubeready_allow="restart, drain"  a=1', '{"kubeready_allow": "a, b"}', "kubeready_trial=1 msg=hi there"]
    assert refuse_stray_words(given) is None
