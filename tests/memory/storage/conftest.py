import subprocess
import sys
from contextlib import closing

import pytest

from ovos_context_plugin.memory.storage.opening import open_storage
from tests.memory.storage.redis_server import RedisServer

PREAMBLE = """
import itertools, pathlib, sys
from ovos_context_plugin.memory.storage.base import Line, Owner, StorageError
from ovos_context_plugin.memory.storage.opening import open_storage
storage, ANA = open_storage(sys.argv[1], pathlib.Path(sys.argv[2])), Owner("ana")
"""


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "redis") as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def url(request):
    return request.getfixturevalue("server").url if request.param == "redis" else None


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "what? 100% #1" / "context"


@pytest.fixture
def storage(url, folder):
    with closing(open_storage(url, folder)) as storage:
        yield storage


@pytest.fixture
def spawn(url, folder):
    """Run code in a process of its own, with `storage` opened on the same store."""
    children = []

    def spawn(code):
        command = [sys.executable, "-u", "-c", PREAMBLE + code, url or "", folder]
        pipe = subprocess.PIPE
        children.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
        return children[-1]

    yield spawn
    for child in children:
        with child:
            child.kill()
