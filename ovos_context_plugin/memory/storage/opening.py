"""Choosing a back end."""

from pathlib import Path

from .base import Storage, StorageError
from .redis import RedisStorage
from .sqlite import SqliteStorage

_REDIS_SCHEMES = ("redis://", "rediss://", "unix://")


def open_storage(url: str | None, folder: Path) -> Storage:
    """Redis at `url`, or SQLite in `folder` without one. Neither is touched until first use."""
    if not url:
        return SqliteStorage(folder / "memory.db")
    if isinstance(url, str) and url.startswith(_REDIS_SCHEMES):
        return RedisStorage(url)
    raise StorageError(f"the storage URL must start with one of {', '.join(_REDIS_SCHEMES)}")
