import base64
import hashlib
import hmac
import json
import logging
import time
import traceback
from datetime import date
from urllib.parse import parse_qs, unquote, urlsplit
from uuid import UUID

import pytest

from ovos_context_plugin import ServiceError, Webhook
from tests.server import FAULTS, reply, was_asked_once
from tests.support import here

NOTE = 'a/b?c=d&e#f "é" \\ %41 {global.secret}\r\nX-Other: 1'
SECRET = "s3cret"


@pytest.fixture
def skill(start):
    _, skill = start(**{"global": {"secret": SECRET}})
    skill.set_attribute("note", NOTE)
    return skill


def test_each_place_escapes_a_value_in_its_own_way(skill, server):
    skill.set_attribute("age", 7)
    skill.call_webhook(
        Webhook(
            server.url + "/notes/{user.note}?a={user.note}",
            method="put",
            query={"b": "{user.note}", "n": 2, "unset": "{user.nothing}"},
            headers={"X-Note": "{user.note}"},
            body={"note": "{user.note}", "more": ["<{note}>", "{user.age}", "{user.nothing}", 1]},
        )
    )
    (request,) = server.requests
    url = urlsplit(request.target)
    assert request.method == "PUT"
    assert [unquote(part) for part in url.path.split("/")] == ["", "notes", NOTE]
    assert parse_qs(url.query, True) == {"a": [NOTE], "b": [NOTE], "n": ["2"], "unset": [""]}
    assert request.json == {"note": NOTE, "more": [f"<{NOTE}>", 7, None, 1]}
    assert request.headers["X-Note"] == NOTE.replace("é", "%C3%A9").replace("\r\n", "%0D%0A")
    assert "X-Other" not in request.headers


def test_the_signature_covers_the_request_as_it_arrives(skill, server):
    parts = "method", "url", "content_type", "query_params", "headers", "body"
    webhook = Webhook(
        server.url + "/é [x]/%7e/./{user.note}",
        query={"q": "{user.note}"},
        body={"note": "{user.note}"},
        headers={"X-Sig": "v1={_auth.sig}", "X-Id": "{_auth.id}", "X-Plain": " yes"},
        auth={
            "sig": "{_auth.signed | hmac('sha256', global.secret, 'base64')}",
            "signed": "|".join(["{_auth.id}", *(f"{{_webhook.{part}}}" for part in parts)]),
            "id": "{_auth.uuid} {_auth.timestamp} {_auth.timestamp_micro}",
            "unused": "{_auth.unused}",
        },
    )
    before = int(time.time())
    skill.call_webhook(webhook)
    skill.call_webhook(webhook)
    for request in server.requests:
        headers = request.headers
        tables = {"q": NOTE}, {name: headers[name] for name in ("Content-Type", "X-Plain")}
        texts = [headers["X-Id"], "POST", server.url + request.target, "application/json"]
        texts += [json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in tables]
        signed = "|".join([*texts, request.body.decode()]).encode()
        digest = hmac.new(SECRET.encode(), signed, hashlib.sha256).digest()
        assert headers["X-Sig"] == "v1=" + base64.b64encode(digest).decode()
    first, second = (request.headers["X-Id"].split() for request in server.requests)
    assert UUID(first[0]) != UUID(second[0])
    assert before <= int(first[1]) == int(first[2]) // 10**6 <= time.time()


def test_a_call_uses_the_conversation_that_it_is_given(start, server):
    ovos, skill = start()
    message = here(ovos, "hall")
    message.data["day"] = date(2031, 6, 5)
    skill.set_attribute("name", "Bo", message=message)
    webhook = Webhook(server.url + "/{user.name}/{_intent.day}", method="GET")
    skill.call_webhook(webhook, message=message)
    assert [(each.target, each.body) for each in server.requests] == [("/Bo/2031-06-05", b"")]


@pytest.mark.parametrize(
    ("response", "content"),
    [
        (reply({"ok": True}), {"ok": True}),
        (reply(b"ok", Content_Type="text/plain"), "ok"),
        (reply(Content_Type="text/plain"), None),
        (reply(status=204), None),
    ],
)
def test_what_a_call_returns(skill, server, response, content):
    server.replies = [response]
    assert skill.call_webhook(Webhook(server.url)) == content


@pytest.mark.parametrize(
    ("url", "options", "fault"),
    [
        ("{user.url}", {}, "written out"),
        ("http://{user.host}/", {}, "written out"),
        ("http://127.0.0.1{user.rest}", {}, "written out"),
        ("http://127.0.0.1:{user.port}/", {}, "written out"),
        ("http://me:s3cret@127.0.0.1/", {}, "password"),
        ("file:///notes", {}, "must start with http"),
        ("http://127.0.0.1:99999/s3cret", {}, "malformed"),
        ("/#top", {}, "fragment"),
        ("/", {"headers": {"Host": "{user.host}"}}, "cannot be set"),
        ("/", {"headers": {"X-Key": "s3cret\n"}}, "one line"),
        ("/", {"headers": {"X-Key: s3cret": ""}}, "one ASCII word"),
        ("/", {"method": "SEND"}, "method must be"),
        ("/", {"body": "text"}, "dict or a list"),
        ("/", {"body": {"a": "{_auth.uuid}"}}, "only in headers"),
        ("/", {"query": {"a": "{usr.x}"}}, "unknown store"),
        ("/", {"auth": {"uuid": "1"}}, "cannot name"),
        ("/", {"auth": {"a": "{x | hmac('sha256', 's3cret') | hex}"}}, "unknown filter"),
        ("/", {"headers": {"X": "{x | hmac('sha256', 's3cret')"}}, "closing brace"),
        ("/", {"headers": {"X": "Basic {'me:s3cret' | base64}"}}, "start with a name"),
        ("/", {"headers": {"X": "{x | default('s3cret') | b64}"}}, "unknown filter"),
        ("/", {"headers": {"X": "{x | hmac('sha256' 's3cret' s3cret)}"}}, "does not parse"),
        ("/", {"auth": {"a": "{usr.x | hmac('sha256', 's3cret')}"}}, "unknown store"),
    ],
)
def test_a_bad_declaration(url, options, fault):
    with pytest.raises((TypeError, ValueError), match=fault) as caught:
        Webhook("http://127.0.0.1" + url if url.startswith("/") else url, **options)
    assert SECRET not in str(caught.value)


@pytest.mark.parametrize(
    ("path", "options", "fault"),
    [
        ("/a/{user.dots}/b", {}, "only dots"),
        ("/a/{user.nothing}", {}, "empty"),
        ("/", {"body": ["{_webhook.body}"]}, "cycle: _webhook.body -> _webhook.body"),
        ("/", {"auth": {"a": "{_auth.b}", "b": "{_auth.a}"}}, "_auth.a -> _auth.b -> _auth.a"),
        ("/", {"auth": {"a": "{_auth.typo}"}}, "there is no _auth.typo"),
        ("/", {"auth": {"a": "{note | hmac('sha256', global.typo)}"}}, "key for hmac is not set"),
        ("/", {"auth": {"a": "Bearer {global.typo}"}}, "not in the setting"),
        ("/", {"auth": {"a": "{note | hmac('md5', 's3cret')}"}}, "hmac takes"),
    ],
)
def test_a_request_that_cannot_be_worked_out_is_not_sent(skill, server, path, options, fault):
    skill.set_attribute("dots", "..")
    with pytest.raises(ValueError, match=fault) as caught:
        skill.call_webhook(Webhook(server.url + path, headers={"X": "{_auth.a}"}, **options))
    assert (server.requests, SECRET in str(caught.value)) == ([], False)


def test_the_stores_of_a_call_cannot_be_read_elsewhere(skill, server):
    skill.call_webhook(Webhook(server.url, headers={"X": "{_auth.uuid}{_webhook.url}"}))
    for name in "_auth.uuid", "_webhook.url":
        with pytest.raises(ValueError, match="unknown store"):
            skill.get_attribute(name)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_not_retried_and_shows_no_secret(skill, server, caplog, fault):
    caplog.set_level(logging.DEBUG)
    response, words = FAULTS[fault]
    server.replies = [response]
    url, timeout = server.url + "/{global.secret}", 1 if words == "in time" else 60
    webhook = Webhook(url, query={"key": SECRET}, headers={"X": SECRET}, timeout=timeout)
    with pytest.raises(ServiceError, match=words) as caught:
        skill.call_webhook(webhook)
    assert was_asked_once(server, words)
    shown = [*traceback.format_exception(caught.value), caplog.text, repr(webhook)]
    assert SECRET not in "".join(shown)


def test_an_errors_body_is_not_passed_on(skill, server):
    echo = base64.b64encode(SECRET.encode())
    server.replies = [reply(b"Bad signature " + echo, 401)]
    with pytest.raises(ServiceError, match=r"status 401$"):
        skill.call_webhook(Webhook(server.url))


def test_nothing_goes_to_a_redirect_or_a_proxy(skill, server, other_server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password mine")
    variables = {"NETRC": str(tmp_path / "netrc"), "no_proxy": "", "http_proxy": other_server.url}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    server.replies = [reply(status=307, Location=other_server.url)]
    with pytest.raises(ServiceError, match="redirects are not followed"):
        skill.call_webhook(Webhook(server.url, headers={"X-Sig": "{_auth.uuid}"}))
    assert other_server.requests == []
    assert "Authorization" not in server.requests[0].headers
