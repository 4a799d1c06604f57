"""One call of a webhook. Each part of it is worked out once, when it is first needed."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from email.message import Message
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit
from uuid import uuid4

from ..memory.references import REFERENCE, Lookup, Scope, reference, render, source_of
from ..reading.slots import as_json
from ..transport import Response, prepare, send
from .declaring import Webhook, hiding_keys, sources_in

_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))
_to_json = partial(json.dumps, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def call(webhook: Webhook, scope: Scope) -> Any:
    """Fill in the references and send it once. Gives the JSON, the text, or None if empty."""
    if not isinstance(webhook, Webhook):
        raise TypeError(f"expected a Webhook, not {type(webhook).__name__}")
    parts = _Parts(webhook, scope)
    with hiding_keys(vars(webhook)):
        for each in map(reference, sources_in(vars(webhook))):
            if each.names == {"global"} and each.evaluate(scope) is None:
                raise ValueError(f"{each.source!r} is not in the setting 'global'")
        method, url, body = (parts.get("_webhook", name) for name in ("method", "url", "body"))
        headers = json.loads(parts.get("_webhook", "headers")) | parts.headers(use_auth=True)
    request = prepare(method, url, headers, body.encode())
    # An error's body goes unread: it can echo a secret in any form that a filter gave it.
    return _content_of(send(request, time.monotonic() + webhook.timeout))


class _Parts:
    def __init__(self, webhook: Webhook, scope: Scope) -> None:
        self._webhook = webhook
        stores = {name: partial(_as_data, store) for name, store in scope.stores.items()}
        stores |= {name: partial(self.get, name) for name in ("_webhook", "_auth")}
        self._scope = replace(scope, stores=stores)
        microseconds = int(time.time() * 1_000_000)
        self._pending: list[str] = []
        self._known: dict[str, Any] = {
            "_auth.uuid": str(uuid4()),
            "_auth.timestamp": microseconds // 1_000_000,
            "_auth.timestamp_micro": microseconds,
            "_webhook.method": webhook.method.upper(),
        }
        self._recipes: dict[str, Callable[[], Any]] = {
            "_webhook.url": self._url,
            "_webhook.query_params": self._query_params,
            "_webhook.body": self._body,
            "_webhook.content_type": self._content_type,
            "_webhook.headers": lambda: _to_json(self.headers(use_auth=False)),
        }
        for name, template in (webhook.auth or {}).items():
            self._recipes[f"_auth.{name}"] = partial(render, template, self._scope)

    def get(self, store: str, name: str) -> Any:
        part = f"{store}.{name}"
        if part in self._pending:
            cycle = [*self._pending[self._pending.index(part) :], part]
            raise ValueError(f"a cycle: {' -> '.join(cycle)}")
        if part not in self._known:
            if part not in self._recipes:
                raise ValueError(f"there is no {part}")
            self._pending.append(part)
            self._known[part] = self._recipes[part]()
            self._pending.pop()
        return self._known[part]

    def headers(self, *, use_auth: bool) -> dict[str, str]:
        """Those that refer to ``_auth`` come last, so that they can sign the others."""
        headers = {
            name: self._header(template)
            for name, template in (self._webhook.headers or {}).items()
            if name.lower() != "content-type" and _uses_auth(template) == use_auth
        }
        content_type = self.get("_webhook", "content_type")
        return {"Content-Type": content_type, **headers} if content_type else headers

    def _header(self, template: str) -> str:
        return render(template, self._scope, partial(quote, safe=_PRINTABLE)).strip()

    def _content_type(self) -> str:
        declared = {name.lower(): text for name, text in (self._webhook.headers or {}).items()}
        default = "" if self._webhook.body is None else "application/json"
        return self._header(declared.get("content-type", default))

    def _url(self) -> str:
        url = render(self._webhook.url, self._scope, _in_url)
        pairs = {
            name: render(value, self._scope) if isinstance(value, str) else _to_json(value)
            for name, value in (self._webhook.query or {}).items()
        }
        if pairs:
            url += ("&" if "?" in url else "?") + urlencode(pairs, quote_via=quote)
        return str(prepare("GET", url).url)  # as requests will spell it

    def _query_params(self) -> str:
        query = urlsplit(self.get("_webhook", "url")).query
        return _to_json(dict(parse_qsl(query, keep_blank_values=True)))

    def _body(self) -> str:
        return "" if self._webhook.body is None else _to_json(self._filled(self._webhook.body))

    def _filled(self, template: Any) -> Any:
        if isinstance(template, dict):
            return {name: self._filled(part) for name, part in template.items()}
        if isinstance(template, list):
            return [self._filled(part) for part in template]
        if not isinstance(template, str):
            return template
        if whole := REFERENCE.fullmatch(template):
            return reference(source_of(whole)).evaluate(self._scope)
        return render(template, self._scope)


def _uses_auth(template: str) -> bool:
    return any("_auth" in reference(each).stores for each in sources_in(template))


def _as_data(store: Lookup, name: str) -> Any:
    """A server wants a slot's date in ISO form, where a dialog would put it in words."""
    return as_json(store(name))


def _in_url(text: str) -> str:
    if not text.strip("."):
        raise ValueError("a value in the url is empty or only dots, which would change its path")
    return quote(text, safe="")


def _content_of(response: Response) -> Any:
    if response.content_type.partition(";")[0].strip().lower().endswith("json"):
        return response.json()
    header = Message()
    header["Content-Type"] = response.content_type
    try:
        return response.content.decode(header.get_content_charset("utf-8"), "replace") or None
    except LookupError:
        raise response.error("text in an unknown character set") from None
