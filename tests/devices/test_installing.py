"""Installing the plugin on each channel, as the README says and with no constraints."""

import re
from importlib.metadata import distributions

import pytest

from tests.devices.environment import Environment
from tests.support import EXAMPLES


@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("kind", ["stable", "stable-skills", "testing", "alpha"])
def test_nothing_moves(kind, installer, wheel, installed, tmp_path):
    (plugin,) = distributions(path=[str(installed)])
    extras = ",".join(plugin.metadata.get_all("Provides-Extra"))
    device = Environment(tmp_path, kind)
    before = device.versions()
    device.install(f"{wheel}[{extras}]", by=installer)
    after = device.versions()
    assert "ovos-context-plugin" in after.keys() - before.keys()
    assert {name: after.get(name) for name in before} == before


def test_the_oldest_testing_device_runs_the_examples(with_plugin):
    lines = "bring me some tea\nno\nall right then\nmy name is Ana\nwho am I\n"
    speech = with_plugin("testing").run("ovos-context", "demo", input=lines).stdout.splitlines()
    assert speech[5] == "OVOS: Here is your tea with honey."
    assert "Ana" in speech[-1]


def test_a_missing_adapt_is_added_without_moving_anything(with_plugin):
    device = with_plugin("alpha")
    before = device.versions()
    refused = device.run("ovos-context", "enable")
    assert (refused.returncode, device.conf.exists()) == (1, False)
    assert "has no ovos-adapt-parser" in refused.stderr
    device.follow(re.search("`(.*)`", refused.stderr)[1])
    assert before.items() < device.versions().items()
    chat = device.run("ovos-context", "chat", EXAMPLES / "tea", input="bring me some tea\nno")
    assert "OVOS: And a spoon of honey?" in chat.stdout


def test_a_library_that_is_too_old_is_named(with_plugin):
    device = with_plugin("testing")
    device.install("jinja2==2.11.3")
    message = 'jinja2 2.11.3 is too old for ovos-context-plugin. Run `pip install "jinja2>=3"`.\n'
    assert device.run("ovos-context", "doctor").stderr == f"Error: {message}"
    imported = device.run("python", "-c", "from ovos_context_plugin import ContextMixin")
    assert imported.stderr.endswith(f"ImportError: {message}")
