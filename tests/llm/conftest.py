import pytest

from ovos_context_plugin.llm.fitting import _refused_by
from tests.calling_out import empty_memory, other_server, refusing_url, server, start  # noqa: F401


@pytest.fixture
def llm(server):  # noqa: F811
    _refused_by.cache_clear()  # an earlier test's server may have had this port
    return {"url": f"{server.url}/v1", "model": "tiny", "key": "s3cret"}
