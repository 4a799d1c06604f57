"""An OpenAI-compatible server that the owner named in the settings."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from .. import PLUGIN_ID
from ..transport import Response, ServiceError, check_timeout, origin_of, prepare, send
from .complaints import complaint_in, quoted
from .messages import MEMORY_CHARS, check_budget


@dataclass(frozen=True, repr=False)
class Service:
    """One server's setting. It has no repr, which would show the key."""

    url: str
    timeout: float
    model: str | None = None
    key: str | None = None
    memory_chars: int = MEMORY_CHARS

    def __post_init__(self) -> None:
        prepare("POST", origin_of(self.url))
        check_timeout(self.timeout)
        check_budget(self.memory_chars)
        if not isinstance(self.model, str | None):
            raise TypeError("model must be text")
        key = self.key or ""
        if not (isinstance(key, str) and key.isascii() and key.isprintable()):
            raise ValueError("key must be one line of ASCII text")

    @classmethod
    def named(cls, name: str, section: Mapping[str, Any], timeout: float) -> "Service":
        """A bad setting is the owner's fault, so a skill meets it as it would an outage."""
        setting, known = section.get(name), [each.name for each in fields(cls)]
        try:
            if not isinstance(setting, Mapping) or "url" not in setting:
                raise ValueError("it must be an object with a url")
            if not set(setting) <= set(known):
                raise ValueError(f"it takes only {', '.join(known)}")
            return cls(**{"timeout": timeout, **setting})
        except (TypeError, ValueError) as error:
            raise ServiceError(f"cannot use the setting {name!r} of {PLUGIN_ID}: {error}") from None

    def exchange(self, path: str, payload: Mapping[str, Any], deadline: float) -> Response:
        """Send `payload` as JSON, for a reply to `check`. The URL may already end in `path`."""
        base, mark, query = self.url.partition("?")
        url = base.rstrip("/").removesuffix(path) + path + mark + query
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        body = {"model": self.model, **payload} if self.model else payload
        request = prepare("POST", url, headers, json.dumps(body).encode())
        return send(request, deadline, read_errors=True)

    def check(self, response: Response) -> None:
        """Raise `ServiceError`, in the server's own words, if `response` reports a fault."""
        complaint = complaint_in(response).strip()
        words = complaint and f": {self.quoted(complaint)}"
        if not response.is_ok:
            status = response.status
            raise ServiceError(f"{response.origin} answered with status {status}{words}", status)
        if complaint:
            raise response.error(f"an error{words}")

    def quoted(self, text: str) -> str:
        """What this server said, made safe to show."""
        return quoted(text, self.url, self.key)
