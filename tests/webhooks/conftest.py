from tests.calling_out import empty_memory, other_server, refusing_url, server, start  # noqa: F401
