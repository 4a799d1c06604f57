"""A Python environment as a device's owner has it, before the plugin is installed."""

import os
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from tests.installing import ROOT
from tests.tools.device import Device

UV = ROOT / ".venv/uv/bin/uv"


class Environment(Device):
    def __init__(self, folder, kind):
        """`kind` names one of the lists of packages beside this file."""
        super().__init__(folder)
        self.folder, self.venv = folder, folder / "venv"
        subprocess.run([UV, "venv", "-q", "--python", sys.executable, self.venv], check=True)
        self.install("pip", "-r", Path(__file__).with_name(f"{kind}.txt"))

    def install(self, *arguments, by="uv"):
        command = {
            "uv": [UV, "pip", "install", "--python", self.venv],
            "pip": [self.venv / "bin/pip", "install", "--no-compile"],
        }[by]
        subprocess.run([*command, "-q", *arguments], check=True, env=self._variables())

    def follow(self, command):
        """Run a shell command that the plugin printed."""
        subprocess.run(command, shell=True, check=True, env=self._variables())

    def versions(self):
        path = list(map(str, self.venv.glob("lib/*/site-packages")))
        return {each.name: each.version for each in distributions(path=path)}

    def run(self, program, *arguments, input=""):
        return subprocess.run(
            [self.venv / "bin" / program, *arguments],
            input=input,
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=self._variables() | self.env,
        )

    def _variables(self):
        """As after ``activate``, and with no way to the checkout."""
        path = os.pathsep.join([str(self.venv / "bin"), os.environ["PATH"]])
        return os.environ | {"PATH": path, "PYTHONPATH": ""}
