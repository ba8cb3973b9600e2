import ast
from pathlib import Path

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.topics.undoable import UNDOS
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import RULES, declared
from ansible_collections.kubeready.node.plugins.plugin_utils.model.fixer import Fixer, NoUndo

PLUGINS = Path(__file__).parents[4] / "plugins"
FIXERS = list(dict.fromkeys(fixer for rule in RULES.values() for fixer in rule.fixers))


def test_each_id_is_written_once():
    nodes = (node for file in PLUGINS.rglob("*.py") for node in ast.walk(ast.parse(file.read_text())))
    written = [node.value for node in nodes if isinstance(node, ast.Constant) and node.value in RULES]
    assert sorted(written) == sorted(RULES)


@pytest.mark.parametrize("fixer", FIXERS, ids=lambda fixer: f"{fixer.module}-{fixer.impact}")
def test_a_fixer_has_a_module_whose_work_a_rollback_knows(fixer):
    if isinstance(fixer.undo, NoUndo):
        assert fixer.impact == "reboot"
    else:
        assert fixer.undo in UNDOS
        assert (PLUGINS / "modules" / f"{fixer.module}.py").exists()


def test_every_fixer_is_named_by_a_rule():
    assert [fixer.module for fixer in declared(Fixer, "**/*.py") if fixer not in FIXERS] == []


def test_a_fixer_that_disrupts_takes_consent():
    assert [fixer.module for fixer in FIXERS if fixer.impact != "live" and not fixer.consent] == []
