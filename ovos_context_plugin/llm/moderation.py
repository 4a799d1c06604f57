"""The ``interpretation`` store: a moderation service's verdict on this turn's words."""

import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from uuid import uuid4

from ovos_bus_client.message import Message
from ovos_utils import flatten_list

from ..ovos import topics
from ..transport import Response, ServiceError
from .service import Service

_SECONDS = 3


def verdict_on(message: Message, section: Mapping[str, Any]) -> Mapping[str, Any]:
    """A failure is kept for the turn too, so that each condition need not wait for it."""
    heard = flatten_list(message.data.get("utterances") or [message.data.get("utterance")])
    texts = tuple(dict.fromkeys(text for text in heard if isinstance(text, str)))
    if not texts:
        return {}
    # Only the turn's id travels on to the handler. A verdict that travelled could be forged.
    turn_id = message.context.setdefault(topics.TURN, uuid4().hex)
    outcome = _outcome_of(str(turn_id), hash(texts))
    if not outcome:
        try:
            outcome.update(_ask(Service.named("moderation", section, _SECONDS), texts))
        except ServiceError as error:
            outcome["fault"] = str(error), error.status
    if "fault" in outcome:
        raise ServiceError(*outcome["fault"])
    return outcome


@lru_cache(maxsize=256)
def _outcome_of(turn_id: str, words_hash: int) -> dict[str, Any]:
    return {}


def _ask(service: Service, texts: tuple[str, ...]) -> dict[str, Any]:
    """Any of the recogniser's guesses can be the one that matches, so all are judged."""
    payload = {"input": "\n".join(texts)}
    response = service.exchange("/moderations", payload, time.monotonic() + service.timeout)
    service.check(response)
    return _verdict_in(response)


def _verdict_in(response: Response) -> dict[str, Any]:
    match response.json():
        case {"results": [{"flagged": bool(flagged), "categories": dict(categories)}]}:
            names = sorted(name for name, applies in categories.items() if applies)
            return {"flagged_moderation": flagged, "flagged_moderation_categories": names}
    raise response.error("a reply that is not a moderation verdict")
