"""Named by every verify step, because Molecule passes a step whose folders hold no test without calling pytest."""

import pytest


def test_the_step_has_other_tests(request: pytest.FixtureRequest) -> None:
    assert len(request.session.items) > 1, "this verify step runs no test"
