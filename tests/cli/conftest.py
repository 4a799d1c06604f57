import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def cli():
    def run(*args, env=None, input=None):
        command = [Path(sys.executable).parent / "ovos-context", *args]
        environment = os.environ | (env or {})
        return subprocess.run(command, env=environment, input=input, capture_output=True, text=True)

    return run
