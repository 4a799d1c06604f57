"""The plugin as users install it, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def pip(*arguments):
    return run(sys.executable, "-m", "pip", "install", "-q", *arguments)


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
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


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    """Built from the sdist, so that both are tested."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip("--no-deps", "--target", folder, wheel)
    return folder


@pytest.fixture
def start_cli(installed, tmp_path_factory):
    """Start the installed ``ovos-context`` in an empty folder, with `env` added."""

    def start(*args, env=None, **options):
        environment = os.environ | (env or {})
        paths = filter(None, [(env or {}).get("PYTHONPATH"), str(installed)])
        environment["PYTHONPATH"] = os.pathsep.join(paths)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        options.setdefault("cwd", tmp_path_factory.mktemp("cwd"))
        command = [installed / "bin/ovos-context", *map(str, args)]
        started.append(subprocess.Popen(command, env=environment, text=True, **options))
        return started[-1]

    started = []
    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def cli(start_cli):
    """Run it to its end."""

    def run(*args, input="", **options):
        process = start_cli(*args, stdin=subprocess.PIPE, **options)
        output = process.communicate(input)
        return subprocess.CompletedProcess(args, process.returncode, *output)

    return run
