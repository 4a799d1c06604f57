"""The plugin as users install it, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def pip(*arguments):
    return run(sys.executable, "-m", "pip", "install", "-q", *arguments)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in ["init"], ["add", "."], [*author, "commit", "-m", "Test"]:
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """Built from the sdist, so that both are tested."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(origin, wheel, source, tmp_path):
    pip("--no-deps", "--target", tmp_path, wheel if origin == "wheel" else f"git+{source.as_uri()}")
    outside = {"cwd": "/", "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    find = "from ovos_context_plugin.paths import bundled; print(bundled('locale'))"
    assert run(sys.executable, "-c", find, **outside).startswith(str(tmp_path))
    lines = "bring me some tea\nno\nall right then\n"
    output = run(tmp_path / "bin/ovos-context", "demo", input=lines, **outside)
    assert output.splitlines()[-1] == "OVOS: Here is your tea with honey."


def test_installing_moves_no_ovos_package(wheel):
    report = json.loads(pip("--dry-run", "--report", "-", f"{wheel}[tools,padatious]"))
    assert {each["metadata"]["name"] for each in report["install"]} <= {"ovos-context-plugin"}
