"""The server: faults, URLs and format."""

import signal
import sys
import traceback
from contextlib import closing

import pytest
from redis import Redis

from ovos_context_plugin.memory.storage.base import Line, Owner, StorageError
from ovos_context_plugin.memory.storage.opening import open_storage

ANA, HI = Owner("ana"), Line("user", "hi", 1)


@pytest.fixture
def url(server):
    return server.url


@pytest.fixture
def admin(url):
    with Redis.from_url(url, decode_responses=True) as client:
        yield client


def contents(admin):
    return {key: admin.dump(key) for key in admin.scan_iter()}


def test_a_dead_server_is_an_error_until_it_returns(storage, server):
    storage.set(ANA, "name", "Ana")
    server.stop()
    with pytest.raises(StorageError, match=f"redis://127.0.0.1:{server.port}/0: .*refused"):
        storage.set(ANA, "name", "Eve")
    server.start()
    assert storage.get(ANA, "name") == "Ana"


def test_a_restart_between_calls_goes_unnoticed(storage, server):
    storage.append(ANA, "transcript", [HI])
    server.stop()
    server.start()
    storage.append(ANA, "transcript", [HI])
    assert storage.lines(ANA, "transcript") == [HI, HI]


def test_a_frozen_server_times_out_and_its_late_answer_is_dropped(storage, server):
    storage.set(ANA, "name", "Ana")
    storage.set(ANA, "age", 30)
    server.process.send_signal(signal.SIGSTOP)
    with pytest.raises(StorageError, match="Timeout"):
        storage.get(ANA, "name")
    server.process.send_signal(signal.SIGCONT)
    assert storage.get(ANA, "age") == 30


def test_a_full_server_refuses_writes_but_still_erases(storage, admin):
    storage.set(ANA, "name", "Ana")
    admin.config_set("maxmemory", 1)
    with pytest.raises(StorageError, match="maxmemory"):
        storage.set(ANA, "name", "Eve")
    with pytest.raises(StorageError, match="maxmemory"):
        storage.append(ANA, "transcript", [HI])
    assert (storage.values(ANA), storage.logs(ANA)) == ({"name": "Ana"}, [])
    storage.erase(Owner("ana", client="2", inherits="ana"))
    assert storage.owners() == []


def test_the_ticket_of_a_process_that_died_lapses(storage, admin):
    admin.zadd("ovos-context:queue::session:ana", {"dead": admin.time()[0] - 5})
    storage.set(ANA, "name", "Ana")
    assert storage.get(ANA, "name") == "Ana"
    assert not admin.exists("ovos-context:queue::session:ana")


def test_a_newer_format_is_refused_untouched(storage, admin):
    storage.set(ANA, "name", "Ana")
    assert admin.incr("ovos-context:format") == 2
    before = contents(admin)
    for use in lambda: storage.set(ANA, "name", "Eve"), lambda: storage.erase(ANA), storage.owners:
        with pytest.raises(StorageError, match="it has format 2,"):
            use()
    assert contents(admin) == before


def test_reading_writes_nothing_and_erasing_leaves_only_the_format(storage, admin):
    admin.set("unrelated", "kept")
    storage.get(ANA, "name")
    assert admin.keys() == ["unrelated"]
    storage.set(ANA, "name", "Ana")
    storage.append(ANA, "transcript", [HI])
    storage.erase(ANA)
    assert sorted(admin.keys()) == ["ovos-context:format", "unrelated"]


def test_format_1_always_opens(storage, admin):
    line = '{"role":"user","text":"hi","at":1,"expires_at":null}'
    admin.set("ovos-context:format", 1)
    admin.sadd("ovos-context:owners", ":session:ana")
    admin.hset("ovos-context:values::session:ana", "name", '"Ana"')
    admin.sadd("ovos-context:logs::session:ana", "frame:Chef")
    admin.rpush("ovos-context:log::session:ana:frame:Chef", line)
    assert (storage.owners(), storage.values(ANA)) == ([ANA], {"name": "Ana"})
    assert [storage.lines(ANA, log) for log in storage.logs(ANA)] == [[HI]]


def test_a_unix_socket_reaches_the_same_store(storage, server, folder):
    storage.set(ANA, "name", "Ana")
    server.stop()
    server.start("--unixsocket", "socket")
    url = f"unix://{server.folder}/socket?password={server.PASSWORD}"
    with closing(open_storage(url, folder)) as local:
        assert local.get(ANA, "name") == "Ana"


@pytest.mark.parametrize(
    "template, cause",
    [
        ("redis://:hunter2@{}", "invalid username-password"),
        ("redis://{}?password=hunter2", "invalid username-password"),
        ("redis://:hunter2@{}?colour=red", "colour"),
        ("redis://:hunter2@{}?socket_timeout=soon", "socket_timeout"),
        ("rediss://:hunter2@{}", "rediss://127.0.0.1"),
        ("redis://:hunter2/x@{}", "percent-encode"),
        ("redis://:/hunter2@{}", "percent-encode"),
        ("redis://{}?password=x@hunter2", "percent-encode"),
        ("redis://{}:hunter2", "port"),
        ("postgres://:hunter2@{}", "must start with"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(server, folder, template, cause):
    with pytest.raises(StorageError, match=cause) as caught:
        open_storage(template.format(f"127.0.0.1:{server.port}"), folder).get(ANA, "name")
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_a_missing_extra_is_named(storage, monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(StorageError, match=r"ovos-context-plugin\[redis\]"):
        storage.get(ANA, "name")
