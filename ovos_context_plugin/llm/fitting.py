"""Fit a chat request to its model, by learning from what the server refuses.

Nothing tells a client which fields a model takes, and names are no guide behind a gateway.
"""

import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ovos_utils.log import LOG

from ..transport import Response
from .complaints import complaint_in
from .messages import Said
from .service import Service

_BAD_REQUEST = (400, 422)

# How a refusal names each field. Ollama ignores max_completion_tokens, so that spelling is
# only for a server that asks for it.
_NAMED = re.compile(
    r"(?P<max_tokens>max_completion_tokens)"
    r"|(?P<temperature>temperature)"
    r"|(?P<reasoning_effort>reasoning.?effort|support thinking|think value)"
    r"|(?P<system>messages\[0\]\.role|system role)",
    re.IGNORECASE,
)


def complete(
    service: Service, chat: Sequence[Said], fields: Mapping[str, Any], deadline: float
) -> Response:
    """Send `chat`, and again for each field that is refused. It starts with a system message."""
    uses, known = _uses(fields), _refused_by(service.url, service.model)
    refused = {field for field, use in uses.items() if use in known}
    while True:
        response = service.exchange("/chat/completions", _payload(chat, fields, refused), deadline)
        field = _field_refused(response, uses.keys() - refused)
        if field is None:
            break
        refused.add(field)

    is_limit_lost = "max_tokens" in refused and _tokens_in(response) > fields["max_tokens"]
    if is_limit_lost or response.status in _BAD_REQUEST:
        known.clear()  # another model may have taken this one's place
    service.check(response)
    if is_limit_lost:
        raise response.error("an answer that ignores the limit on tokens")
    # Only an answer proves that these fields were the fault.
    for field in refused:
        if uses[field] not in known:
            known.append(uses[field])
            LOG.info(f"{response.origin} refuses {field!r} as it was sent; requests now avoid it")
    return response


@lru_cache(maxsize=16)
def _refused_by(url: str, model: str | None) -> deque[str]:
    return deque(maxlen=64)


def _uses(fields: Mapping[str, Any]) -> dict[str, str]:
    """How far a refusal holds: a model may take one effort only, or a temperature without any."""
    effort, temperature = fields.get("reasoning_effort"), fields.get("temperature")
    uses = {
        "max_tokens": "max_tokens",
        "reasoning_effort": f"effort {effort}",
        "temperature": f"temperature {temperature} with effort {effort}",
    }
    return {"system": "system", **{field: uses[field] for field in fields}}


def _payload(
    chat: Sequence[Said], fields: Mapping[str, Any], refused: Collection[str]
) -> dict[str, Any]:
    if "system" in refused:
        (_, instructions), (role, text), *rest = chat
        chat = [(role, f"{instructions}\n\n{text}"), *rest]
    payload = {field: value for field, value in fields.items() if field not in refused}
    if "max_tokens" in refused:
        payload["max_completion_tokens"] = fields["max_tokens"]
    return {"messages": [{"role": role, "content": text} for role, text in chat], **payload}


def _field_refused(response: Response, candidates: Collection[str]) -> str | None:
    if response.status not in _BAD_REQUEST:
        return None
    named = (found.lastgroup for found in _NAMED.finditer(complaint_in(response)))
    return next((field for field in named if field in candidates), None)


def _tokens_in(response: Response) -> int:
    match response.is_ok and response.json():
        case {"usage": {"completion_tokens": int(count)}}:
            return count
    return 0
