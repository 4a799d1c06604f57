"""Atomic updates, and waiting for a store that is busy."""

import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ovos_context_plugin.memory.storage.base import Line, Owner, StorageError
from ovos_context_plugin.memory.storage.opening import open_storage

ANA, BEN = Owner("ana"), Owner("ben")
PATIENCE = 30


def add_one(count):
    return (count or 0) + 1


def test_processes_lose_no_update(storage, spawn):
    code = """
print("ready")
input()
print(*[storage.update(ANA, "n", lambda n: (n or 0) + 1) for _ in range(40)])
"""
    children = [spawn(code) for _ in range(4)]
    assert [child.stdout.readline() for child in children] == ["ready\n"] * 4
    for child in children:
        print(file=child.stdin, flush=True)
    counts = [int(count) for child in children for count in child.stdout.read().split()]
    assert sorted(counts) == list(range(1, 161))
    assert storage.get(ANA, "n") == 160


def test_an_update_to_none_removes_the_value_and_its_owner(storage):
    storage.set(ANA, "n", 1)
    for _ in range(2):
        assert storage.update(ANA, "n", lambda _: None) is None
        assert storage.owners() == []


def test_a_failed_update_keeps_the_value_and_leaves_the_queue(storage, folder):
    storage.set(ANA, "n", 1)
    for function in lambda n: n / 0, lambda n: {n}, lambda _: storage.set(ANA, "n", 5):
        with pytest.raises((ZeroDivisionError, TypeError, ValueError)):
            storage.update(ANA, "n", function)
    assert storage.update(ANA, "n", add_one) == 2
    assert not list(folder.glob("ticket*"))


def test_an_update_starts_again_if_the_owner_is_erased_under_it(storage):
    storage.set(ANA, "n", 7)
    seen = []

    def erase_and_add(count):
        seen.append(count)
        storage.erase(ANA)
        return add_one(count)

    assert (storage.update(ANA, "n", erase_and_add), seen) == (1, [7, None])


def test_a_function_holds_up_neither_readers_nor_other_owners(storage):
    def function(_):
        with ThreadPoolExecutor() as pool:
            pool.submit(storage.update, BEN, "n", add_one).result()
            return pool.submit(storage.get, BEN, "n").result() + storage.update(ANA, "m", add_one)

    assert storage.update(ANA, "n", function) == 2


@pytest.mark.parametrize("write", ['update(ANA, "n", lambda _: n)', 'set(ANA, "n", n)'])
def test_a_slow_update_finishes_among_writers_that_never_pause(storage, spawn, write):
    code = f"""
for n in itertools.count():
    storage.{write}
    n or print("writing")
"""
    for child in [spawn(code) for _ in range(2)]:
        child.stdout.readline()
    calls = []

    def slow(_):
        calls.append(time.sleep(0.05))
        assert len(calls) < 5
        return "slow"

    assert storage.update(ANA, "n", slow) == "slow"


@pytest.mark.parametrize("url", [None])
def test_the_ticket_of_a_process_that_died_lapses(storage, spawn, folder, pass_time):
    spawn('import os; storage.update(ANA, "n", lambda _: os._exit(0))').wait()
    assert list(folder.glob("ticket*"))
    pass_time(5)
    assert storage.update(ANA, "n", add_one) == 1
    assert not list(folder.glob("ticket*"))


def calls_on(storage):
    return [
        *[lambda: storage.get(ANA, "n")] * 3,
        lambda: storage.set(BEN, "n", 2),
        lambda: storage.update(ANA, "n", add_one),
        lambda: storage.append(ANA, "transcript", [Line("user", "hi", 1)]),
        lambda: storage.erase(ANA),
    ]


@pytest.mark.parametrize("url", [None])
def test_threads_wait_side_by_side_for_a_locked_file(storage, folder, monkeypatch, pass_time):
    storage.set(ANA, "n", 1)
    calls, waiters, all_wait = calls_on(storage), set(), threading.Event()

    def connect(*arguments, real=sqlite3.connect, **options):
        waiters.add(threading.get_ident())
        if len(waiters) == len(calls):
            all_wait.set()
        return real(*arguments, **options)

    locker = closing(sqlite3.connect(folder / "memory.db"))
    monkeypatch.setattr(sqlite3, "connect", connect)
    with ThreadPoolExecutor(len(calls) + 2) as pool, locker as db:
        # In one process, SQLite keeps track of the lock itself.
        db.execute("BEGIN EXCLUSIVE")
        waits = [pool.submit(call) for call in calls]
        assert all_wait.wait(PATIENCE)
        assert not any(each.done() for each in waits)
        pass_time(10)
        for each in waits:
            with pytest.raises(StorageError, match="database is locked"):
                each.result(PATIENCE)
    assert storage.values(ANA) == {"n": 1}


def test_threads_wait_side_by_side_for_a_silent_redis(folder):
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(8) as pool:
        silent.settimeout(PATIENCE)
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}?socket_timeout={PATIENCE}"
        waits = [pool.submit(call) for call in calls_on(open_storage(url, folder))]
        connections = [silent.accept()[0] for _ in waits]
        assert not any(each.done() for each in waits)
        for connection in connections:
            connection.close()
        assert all(isinstance(each.exception(), StorageError) for each in waits)
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):  # nobody has tried again
            silent.accept()
