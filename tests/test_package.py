"""The plugin as users install it, away from the checkout."""

import json
import os
import sys

import pytest

from tests.installing import pip, run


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


def test_installing_moves_no_ovos_package(wheel):
    report = json.loads(pip("--dry-run", "--report", "-", f"{wheel}[tools,padatious]"))
    assert {each["metadata"]["name"] for each in report["install"]} <= {"ovos-context-plugin"}
