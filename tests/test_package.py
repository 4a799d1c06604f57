"""The plugin as users install it, away from the checkout."""

import os
import sys
from importlib.metadata import distributions

import pytest
from packaging.requirements import Requirement

from tests.installing import ROOT, pip, run


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(origin, wheel, repository, tmp_path):
    pip(
        "--no-deps",
        "--target",
        tmp_path,
        wheel if origin == "wheel" else f"git+{repository.as_uri()}",
    )
    outside = {"cwd": "/", "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    find = "from ovos_context_plugin.paths import bundled; print(bundled('locale'))"
    assert run(sys.executable, "-c", find, **outside).startswith(str(tmp_path))
    lines = "bring me some tea\nno\nall right then\n"
    output = run(tmp_path / "bin/ovos-context", "demo", input=lines, **outside)
    assert output.splitlines()[-1] == "OVOS: Here is your tea with honey."


def test_no_requirement_has_a_bound_or_is_part_of_ovos(installed):
    (plugin,) = distributions(path=[str(installed)])
    for need in map(Requirement, plugin.requires):
        assert not need.specifier, need
        assert need.name.startswith("ovos") == (str(need.marker) == 'extra == "tools"'), need


def test_the_examples_require_only_the_plugin():
    projects = [each.read_text() for each in ROOT.glob("skills_examples/*/pyproject.toml")]
    lists = {line for text in projects for line in text.splitlines() if "dependencies" in line}
    assert lists == {'dependencies = ["ovos-context-plugin"]'}
