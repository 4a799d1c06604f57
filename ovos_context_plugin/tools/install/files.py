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


def write(path: Path, text: str, *, new_mode: int = 0o666) -> None:
    """Replace the file that `path` leads to in one step, keeping its mode and owner."""
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(f"{target} is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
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
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
