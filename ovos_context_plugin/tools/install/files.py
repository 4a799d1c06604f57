"""Reading and replacing a configuration file, byte for byte."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_IMODE
from uuid import uuid4


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say in which file a fault lies."""
    try:
        yield
    except UnicodeDecodeError:
        raise ValueError(f"{path}: OVOS needs this file to be saved as UTF-8") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def read(path: Path) -> str | None:
    """The file's text with its own line ends, or None if there is no file."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None


def write(path: Path, text: str) -> None:
    """Replace the file that `path` leads to in one step, keeping its mode and owner."""
    with drafted(path, text):
        pass


@contextmanager
def drafted(path: Path, text: str, *, new_mode: int = 0o666) -> Iterator[None]:
    """As `write`, but the file is replaced only once the block has succeeded."""
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    target.parent.mkdir(parents=True, exist_ok=True)
    _check_replaceable(target)
    draft = target.with_name(f".{target.name}.{uuid4().hex}")
    try:
        draft.touch(0o600 if old else new_mode, exist_ok=False)
        with draft.open("wb") as file:
            if old:
                os.chown(draft, old.st_uid, old.st_gid)
                draft.chmod(S_IMODE(old.st_mode))
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        yield
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _check_replaceable(target: Path) -> None:
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder")
    for place in target, target.parent:
        if place.exists() and not os.access(place, os.W_OK):
            raise PermissionError(f"{place} is read-only")
