import pytest

from tests.devices.environment import Environment


@pytest.fixture(scope="session")
def with_plugin(tmp_path_factory, wheel):
    """Build an environment of some kind, and install the plugin into it."""

    def build(kind):
        environment = Environment(tmp_path_factory.mktemp(kind), kind)
        environment.install(wheel)
        return environment

    return build
