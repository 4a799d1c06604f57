"""Python processes that start in half the time, as forks of one with the libraries imported.

Each still imports OVOS and this package itself, under its own environment. Python's own
variables, such as ``PYTHONPATH``, are read before the fork: for those, use ``subprocess``.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.shortcuts import take_shortcuts

ROOT = Path(__file__).parent.parent

# One that is not installed is passed over.
_LIBRARIES = """Cryptodome.Cipher.AES OpenSSL click combo_lock dateutil.tz importlib_metadata
jinja2.sandbox langcodes numpy ovos_number_parser ovos_spec_tools pexpect pydantic.fields
pyee.executor pytest quebra_frases rapidfuzz requests sqlite3 tornado.websocket watchdog.observers
websocket yaml"""
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(_LIBRARIES.split())


class Fork:
    """Runs a Python script or ``python -m``, with files for its standard streams."""

    def __init__(self, command, *, env, cwd, stdout, stderr, stdin=os.devnull, path=()):
        """`path` leads ``sys.path``."""
        arguments = list(map(str, command)), dict(env), cwd, (stdin, stdout, stderr), path
        self._process = _CONTEXT.Process(target=_become, args=arguments)
        self._process.start()

    def kill(self):
        self._process.kill()

    def wait(self):
        self._process.join()
        return self._process.exitcode


def run(command, *, input=None, **options):
    """As ``subprocess.run`` with its text captured."""
    with TemporaryDirectory() as folder:
        files = {name: Path(folder, name) for name in ("stdin", "stdout", "stderr")}
        files["stdin"].write_text(input or "")
        process = Fork(command, **files, **options)
        try:
            status = process.wait()
        finally:
            process.kill()
        output = files["stdout"].read_text(), files["stderr"].read_text()
    return subprocess.CompletedProcess(command, status, *output)


def _become(command, env, cwd, streams, path):
    gc.freeze()  # or each collection would copy the parent's pages
    multiprocessing.set_start_method(None, force=True)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, name in enumerate(streams):
        with open(name, "ab" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    # Each fixes its paths at import, or must come from `path`.
    assert not {"ovos_config", "ovos_utils", "ovos_context_plugin"} & set(sys.modules)
    sys.path[:] = [*map(str, path), *(each for each in sys.path if each not in ("", str(ROOT)))]
    take_shortcuts()
    if command[:2] == [sys.executable, "-m"]:
        sys.path.insert(0, str(cwd))
        sys.argv = command[2:]
        runpy.run_module(command[2], run_name="__main__", alter_sys=True)
    else:
        sys.argv = command
        runpy.run_path(command[0], run_name="__main__")
