"""The default back end: one SQLite file, opened anew for each call."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .base import FORMAT, Storage
from .limits import MAX_LINES, MAX_VALUES
from .sqlite_file import check_intact, connect, format_of, make_private, prepare

# Closing any handle on a file drops the whole process's locks on it, so one thread may not read
# the header while another is in a transaction.
_ONE_THREAD = threading.Lock()


class SqliteStorage(Storage):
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
            make_private(self._path)
            with self._connection() as db:
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.commit()

    @contextmanager
    def _access(self) -> Iterator[bool]:
        """Refuse a file in another format, and yield whether the store exists."""
        with _ONE_THREAD:
            try:
                if (found := format_of(self._path)) not in (None, FORMAT):
                    raise self._format_error(found)
                yield found is not None
            except (OSError, sqlite3.Error) as error:
                self._found_intact = False
                raise self._error(error) from error

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with closing(connect(self._path)) as db:
            prepare(db)
            if not self._found_intact:
                check_intact(db)
                self._found_intact = True
            yield db
