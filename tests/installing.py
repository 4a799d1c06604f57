"""The plugin as users install it, away from the checkout."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import forking

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def pip(*arguments):
    return run(sys.executable, "-m", "pip", "install", "-q", *arguments)


def made_once(make):
    """A fixture for the folder that `make` fills. The workers of a parallel run share it."""

    def fixture(request, tmp_path_factory):
        base = tmp_path_factory.getbasetemp()
        folder = (base.parent if hasattr(request.config, "workerinput") else base) / make.__name__
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                draft = tmp_path_factory.mktemp("draft")
                make(draft, request.getfixturevalue)
                draft.rename(folder)
        return folder

    return pytest.fixture(fixture, scope="session", name=make.__name__)


@made_once
def repository(folder, _get):
    """A git repository of the working tree."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in ["init"], ["add", "."], [*author, "commit", "-m", "Test"]:
        run("git", *command, cwd=folder)


@made_once
def dist(folder, get):
    """The wheel is built from the sdist, so that both are tested."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, get("repository"))


@pytest.fixture(scope="session")
def wheel(dist):
    return next(dist.glob("*.whl"))


@made_once
def installed(folder, get):
    pip("--no-deps", "--target", folder, get("wheel"))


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
def cli(start_cli, installed, tmp_path_factory):
    """Run it to its end."""

    def run(*args, input="", env=None, cwd=None):
        env, cwd = env or {}, cwd or tmp_path_factory.mktemp("cwd")
        if any(name.startswith("PYTHON") for name in env):
            process = start_cli(*args, stdin=subprocess.PIPE, env=env, cwd=cwd)
            output = process.communicate(input)
            return subprocess.CompletedProcess(args, process.returncode, *output)
        command = [installed / "bin/ovos-context", *args]
        return forking.run(command, input=input, env=os.environ | env, cwd=cwd, path=[installed])

    return run
