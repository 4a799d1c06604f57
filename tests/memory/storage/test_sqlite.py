"""The file: faults, permissions, erasure and format."""

import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ovos_context_plugin.memory.storage.base import Line, Owner, StorageError
from ovos_context_plugin.memory.storage.opening import open_storage

ANA = Owner("ana")


@pytest.fixture
def url():
    return None


@pytest.fixture
def path(folder):
    return folder / "memory.db"


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def on_disk(folder, pattern):
    return set(re.findall(pattern, b"".join(files(folder).values()).decode("latin-1")))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def assert_refused_untouched(folder, cause):
    before, storage = files(folder), open_storage(None, folder)
    for use in (
        lambda: storage.set(ANA, "name", "Eve"),
        lambda: storage.append(ANA, "transcript", [Line("user", "hi", 1)]),
        lambda: storage.get(ANA, "name"),
        lambda: storage.erase(ANA),
        storage.purge,
    ):
        with pytest.raises(StorageError, match=rf"memory\.db: .*({cause})"):
            use()
    assert files(folder) == before


def test_only_storing_something_creates_the_file(storage, folder):
    storage.get(ANA, "name")
    storage.set(ANA, "name", None)
    storage.append(ANA, "transcript", [])
    storage.erase(ANA)
    storage.purge()
    assert not folder.parent.exists()


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"x", id="one byte"),
        pytest.param(lambda data: bytes(100) + data[100:], id="header"),
        pytest.param(lambda data: data[: len(data) // 2], id="cut short"),
        pytest.param(lambda data: data[:-4096] + b"\xff" * 4096, id="last pages"),
    ],
)
def test_a_corrupt_file_is_refused(storage, folder, path, damage):
    storage.set(ANA, "name", "Ana")
    storage.set(Owner("ben"), "notes", "x" * 20_000)
    path.write_bytes(damage(path.read_bytes()))
    assert_refused_untouched(folder, "corrupt|malformed")


def test_a_newer_file_is_refused_with_its_journal(storage, folder, path, spawn):
    storage.set(ANA, "name", "Ana")
    run_sql(path, "PRAGMA user_version = 2; PRAGMA journal_mode = WAL")
    spawn(f"""
import os, sqlite3
db = sqlite3.connect({str(path)!r})
db.execute("CREATE TABLE later (x)")
os._exit(0)
""").wait()
    assert files(folder)["memory.db-wal"]
    assert_refused_untouched(folder, "format 2")


@pytest.mark.parametrize("version", [0, 1])
def test_another_programs_database_is_refused(folder, path, version):
    folder.mkdir(parents=True)
    run_sql(path, f"CREATE TABLE songs (title); PRAGMA user_version = {version}")
    assert_refused_untouched(folder, "another program")


def test_a_corrupt_record_is_a_storage_error(storage, path):
    storage.set(ANA, "name", "Ana")
    run_sql(path, "UPDATE attributes SET json = '{'")
    with pytest.raises(StorageError, match="record is corrupt"):
        storage.get(ANA, "name")


def test_a_folder_that_cannot_be_made_is_a_storage_error(storage, folder):
    folder.parent.write_text("a file")
    with pytest.raises(StorageError, match="Not a directory"):
        storage.set(ANA, "name", "Ana")


@pytest.mark.parametrize("old, room", [("Ana", 50_000), ("Ana", 0), (None, 0), (None, 1000)])
def test_a_full_disk_keeps_what_was_there(storage, spawn, old, room):
    storage.set(ANA, "name", old)
    child = spawn(f"""
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
try:
    storage.set(ANA, "name", "x" * 200_000)
except StorageError as error:
    print(error)
""")
    assert re.search(r"memory\.db: .*disk", child.communicate()[0])
    assert storage.get(ANA, "name") == old
    storage.set(ANA, "name", "Eve")
    assert storage.get(ANA, "name") == "Eve"


def test_a_write_cut_off_half_way_is_undone_from_a_private_journal(storage, folder, spawn):
    storage.set(ANA, "name", "Ana")
    spawn("""
import os, resource, signal
os.umask(0)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
storage.set(ANA, "name", "x" * 200_000)
""").wait()
    modes = {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}
    assert modes == {"memory.db": 0o600, "memory.db-journal": 0o600}
    assert storage.get(ANA, "name") == "Ana"


def test_a_write_makes_the_folder_and_file_private(storage, folder, path):
    for name in "new", "loosened":
        storage.set(ANA, "name", name)
        assert [each.stat().st_mode & 0o777 for each in (folder, path)] == [0o700, 0o600]
        folder.chmod(0o755)
        path.chmod(0o644)


def test_overwritten_and_removed_values_leave_no_copy(storage, folder):
    """Rows of mixed sizes make SQLite move them between pages, which is what leaves copies."""
    chance, live = random.Random(3), {}
    for step in range(1000):
        name, marker = str(chance.randrange(200)), f"<{step:04}>"
        live[name] = marker if chance.random() < 0.7 else None
        storage.set(ANA, name, live[name] and marker * chance.randrange(2, 25))
        assert on_disk(folder, r"<\d{4}>") == set(live.values()) - {None}


def test_purged_and_dropped_lines_leave_no_copy(storage, folder):
    storage.append(ANA, "old", [Line("user", "expired " * 9, 1, expires_at=2)])
    storage.append(ANA, "full", [Line("user", "dropped " * 9, 1)])
    assert on_disk(folder, "expired|dropped") == {"expired", "dropped"}
    storage.append(ANA, "full", [Line("user", "kept", 1)] * 1000)
    storage.purge()
    assert on_disk(folder, "expired|dropped|kept") == {"kept"}


def test_erasing_leaves_not_even_a_name(storage, folder):
    chance = random.Random(0)
    owners = [Owner(f"person-{number:03}") for number in range(150)]
    for owner in chance.sample(owners * 2, k=300):
        storage.set(owner, "x" * chance.randrange(1, 60), owner.name)
        storage.append(owner, "transcript", [Line("user", owner.name, 1)])
    chance.shuffle(owners)
    while owners:
        storage.erase(owners.pop())
        assert on_disk(folder, r"person-\d{3}") == {owner.name for owner in owners}


def test_format_1_always_opens(storage, folder, path):
    folder.mkdir(parents=True)
    run_sql(path, Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
    device, asa = Owner("default"), Owner("Åsa", "user", "flat:2")
    assert storage.owners() == [device, asa]
    assert storage.values(device) == {"name": "Ana", "tea": {"milk": True, "sugars": [1, 0.5]}}
    storage.append(asa, "frame:Chef", [Line("user", "tack", 3)])
    assert storage.lines(asa, "frame:Chef") == [
        Line("user", "en smörgås", 1700000000.5),
        Line("assistant", "varsågod", 1700000001, 99999999999),
        Line("user", "tack", 3),
    ]
