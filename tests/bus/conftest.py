import pytest

from tests.bus.rig import Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture
def sized(request):
    """Choose how much load to apply. `make bench` runs the tests marked `load` in full."""
    return lambda short, full: full if request.config.getoption("--full-load") else short
