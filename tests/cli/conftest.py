import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def cli():
    """Run ``ovos-context``, with `env` added to the environment."""

    def run(*args, env=None, input=None):
        command = [Path(sys.executable).parent / "ovos-context", *map(str, args)]
        environment = os.environ | (env or {})
        return subprocess.run(command, env=environment, input=input, capture_output=True, text=True)

    return run
