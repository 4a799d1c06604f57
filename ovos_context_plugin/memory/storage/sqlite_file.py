"""The SQLite file: its format, its permissions and how it is opened."""

import sqlite3
import struct
from pathlib import Path

from .base import FORMAT

APPLICATION_ID = int.from_bytes(b"OVcx", "big")
LOCK_TIMEOUT = 10

_MAGIC = b"SQLite format 3\0"
_HEADER = struct.Struct(">16s44xi4xi")  # magic, user_version, application_id

# secure_delete misses the copies that SQLite leaves when it moves rows between pages. A page of
# padding pushes the text onto overflow pages, which never move and are zeroed when freed.
_SCHEMA = f"""
PRAGMA page_size = 512;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS attributes (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    padding BLOB DEFAULT (zeroblob(512)),
    json TEXT NOT NULL,
    PRIMARY KEY (owner, name)
);
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    log TEXT NOT NULL,
    padding BLOB DEFAULT (zeroblob(512)),
    json TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS lines_by_log ON lines (owner, log);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""

# The journal stays SQLite's default: a write-ahead log would keep deleted text.
_SETTINGS = "PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY;"


def format_of(path: Path) -> int | None:
    """The file's format, or None if it is missing or empty.

    SQLite is not asked, because merely opening a file can make it replay a journal into it.
    """
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER.size)
    except FileNotFoundError:
        return None
    if not header:
        return None
    magic, version, application = _HEADER.unpack(header.ljust(_HEADER.size))
    if (magic, application) != (_MAGIC, APPLICATION_ID):
        raise sqlite3.DatabaseError("the file is corrupt, or belongs to another program")
    return int(version)


def make_private(path: Path) -> None:
    """Create the file if it is missing. SQLite gives the journal the same permissions."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.chmod(0o700)
    path.touch(mode=0o600)
    path.chmod(0o600)


def connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(uri, timeout=LOCK_TIMEOUT, isolation_level=None, uri=True)


def prepare(db: sqlite3.Connection) -> None:
    db.executescript(_SETTINGS)
    if db.execute("PRAGMA user_version").fetchone() == (0,):
        db.executescript(_SCHEMA)


def check_intact(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise sqlite3.DatabaseError("the file is corrupt")
