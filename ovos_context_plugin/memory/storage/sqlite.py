"""The default back end: one SQLite file, opened anew for each call."""

import sqlite3
import struct
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .base import FORMAT, MAX_LINES, MAX_VALUES, Storage

_APPLICATION_ID = int.from_bytes(b"OVcx", "big")
_LOCK_TIMEOUT = 10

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
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""

# The journal stays SQLite's default: a write-ahead log would keep deleted text.
_SETTINGS = "PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY;"

# Closing any handle on a file drops the whole process's locks on it, so one thread may not read
# the header while another is in a transaction.
_ONE_THREAD = threading.Lock()


class SqliteStorage(Storage):
    """A file that only its user can read. The first write creates it."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path
        self._found_intact = False

    def close(self) -> None:
        """Nothing stays open between calls."""

    def _get(self, owner: str, name: str) -> str | None:
        rows = self._query("SELECT json FROM attributes WHERE owner = ? AND name = ?", owner, name)
        return rows[0][0] if rows else None

    def _put(self, owner: str, name: str, text: str) -> bool:
        count_others = "SELECT count(*) FROM attributes WHERE owner = ? AND name != ?"
        put = "REPLACE INTO attributes (owner, name, json) VALUES (?, ?, ?)"
        with self._transaction() as db:
            if db.execute(count_others, (owner, name)).fetchone()[0] >= MAX_VALUES:
                return False
            db.execute(put, (owner, name, text))
        return True

    def _remove(self, owner: str, name: str) -> None:
        self._query("DELETE FROM attributes WHERE owner = ? AND name = ?", owner, name)

    def _values(self, owner: str) -> dict[str, str]:
        return dict(self._query("SELECT name, json FROM attributes WHERE owner = ?", owner))

    def _append(self, owner: str, log: str, texts: list[str]) -> None:
        add = "INSERT INTO lines (owner, log, json) VALUES (?, ?, ?)"
        trim = """DELETE FROM lines WHERE id IN (
            SELECT id FROM lines WHERE owner = ? AND log = ? ORDER BY id DESC LIMIT -1 OFFSET ?)"""
        with self._transaction() as db:
            db.executemany(add, [(owner, log, text) for text in texts])
            db.execute(trim, (owner, log, MAX_LINES))

    def _lines(self, owner: str, log: str) -> list[str]:
        select = "SELECT json FROM lines WHERE owner = ? AND log = ? ORDER BY id"
        return [text for (text,) in self._query(select, owner, log)]

    def _drop(self, owner: str, log: str, texts: list[str]) -> None:
        select, unwanted = "SELECT id, json FROM lines WHERE owner = ? AND log = ?", set(texts)
        with self._transaction() as db:
            ids = [(id_,) for id_, text in db.execute(select, (owner, log)) if text in unwanted]
            db.executemany("DELETE FROM lines WHERE id = ?", ids)

    def _logs(self, owner: str) -> list[str]:
        select = "SELECT DISTINCT log FROM lines WHERE owner = ?"
        return [log for (log,) in self._query(select, owner)]

    def _erase(self, owner: str) -> None:
        with self._access() as exists:
            if not exists:
                return
        with self._transaction() as db:
            db.execute("DELETE FROM attributes WHERE owner = ?", (owner,))
            db.execute("DELETE FROM lines WHERE owner = ?", (owner,))
        self._query("VACUUM")  # names are indexed, so stray copies go only with a rebuild

    def _owners(self) -> list[str]:
        select = "SELECT owner FROM attributes UNION SELECT owner FROM lines"
        return [owner for (owner,) in self._query(select)]

    def _query(self, statement: str, *parameters: str) -> list[Any]:
        """Run one statement, unless there is no store yet."""
        with self._access() as exists:
            if not exists:
                return []
            with self._connection() as db:
                return db.execute(statement, parameters).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Write all or nothing, creating the store if need be."""
        with self._access():
            _make_private(self._path)
            with self._connection() as db:
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.commit()

    @contextmanager
    def _access(self) -> Iterator[bool]:
        """Refuse a file in another format, and yield whether the store exists."""
        with _ONE_THREAD:
            try:
                if (found := _format_of(self._path)) not in (None, FORMAT):
                    raise self._format_error(found)
                yield found is not None
            except (OSError, sqlite3.Error) as error:
                self._found_intact = False
                raise self._error(error) from error

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        uri = f"{self._path.absolute().as_uri()}?mode=rw"
        db = sqlite3.connect(uri, timeout=_LOCK_TIMEOUT, isolation_level=None, uri=True)
        with closing(db):
            db.executescript(_SETTINGS)
            if db.execute("PRAGMA user_version").fetchone() == (0,):
                db.executescript(_SCHEMA)
            if not self._found_intact:
                if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                    raise sqlite3.DatabaseError("the file is corrupt")
                self._found_intact = True
            yield db


def _format_of(path: Path) -> int | None:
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
    if (magic, application) != (_MAGIC, _APPLICATION_ID):
        raise sqlite3.DatabaseError("the file is corrupt, or belongs to another program")
    return int(version)


def _make_private(path: Path) -> None:
    """Create the file if it is missing. SQLite gives the journal the same permissions."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.chmod(0o700)
    path.touch(mode=0o600)
    path.chmod(0o600)
