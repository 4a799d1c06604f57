"""A device's configuration files, all inside a scratch folder."""

import json
import os
import subprocess
import sys

from ovos_context_plugin.tools.harness.scratch import scratch_environment

HIGH, MEDIUM, LOW = (f"ovos-context-pipeline-plugin-{tier}" for tier in ("high", "medium", "low"))


class Device:
    def __init__(self, folder):
        self.conf = folder / "config/mycroft/mycroft.conf"
        self.system_conf = folder / "system.conf"
        self.xdg_conf = folder / "xdg/mycroft/mycroft.conf"
        self.xdg_conf.parent.mkdir(parents=True)
        self.env = scratch_environment(folder, {}) | {
            "HOME": str(folder),
            "XDG_CONFIG_DIRS": str(folder / "xdg"),
            "MYCROFT_SYSTEM_CONFIG": str(self.system_conf),
            "OVOS_DISTRIBUTION_CONFIG": str(folder / "distribution.conf"),
        }
        self.conf.unlink()

    def settings(self):
        """The configuration as OVOS itself loads it."""
        script = "import json, ovos_config; print(json.dumps(dict(ovos_config.Configuration())))"
        command = [sys.executable, "-c", script]
        output = subprocess.check_output(command, env=os.environ | self.env, text=True)
        return json.loads(output.splitlines()[-1])

    def pipeline(self):
        return self.settings()["intents"]["pipeline"]


def config(*pipeline, **settings):
    return json.dumps({"intents": {"pipeline": pipeline}, **settings})
