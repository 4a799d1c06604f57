"""Fixtures for the tests that call a server of their own."""

import shutil
import socket
from contextlib import closing
from pathlib import Path

import pytest
from ovos_config.locations import get_xdg_data_save_path

from tests.server import Server
from tests.support import Blank, write_files


@pytest.fixture(autouse=True)
def empty_memory():
    shutil.rmtree(Path(get_xdg_data_save_path(), "context"), ignore_errors=True)


@pytest.fixture
def server():
    with closing(Server()) as server:
        yield server


@pytest.fixture
def other_server():
    with closing(Server()) as server:
        yield server


@pytest.fixture
def refusing_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def start(make_assistant, tmp_path):
    """An assistant with these settings, and a blank skill in it."""

    def start(files=None, **settings):
        ovos = make_assistant(settings=settings)
        folder = write_files(tmp_path / "skill", files or {})
        return ovos, ovos.load(Blank, "test.skill", resources_dir=str(folder))

    return start
