import pytest

from tests.bus.rig import Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture
def connect():
    """Start a HiveMind satellite, which lasts for the test."""
    from tests.bus.hive import Satellite  # noqa: PLC0415 - HiveMind may not be installed

    satellites = []

    def connect(*arguments, **options):
        satellites.append(Satellite(*arguments, **options))
        return satellites[-1]

    yield connect
    for satellite in satellites:
        satellite.client.close()


@pytest.fixture
def sized(request):
    """Choose how much load to apply. `make bench` runs the tests marked `load` in full."""
    return lambda short, full: full if request.config.getoption("--full-load") else short
