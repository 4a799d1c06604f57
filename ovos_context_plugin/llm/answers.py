"""Read the answer out of a chat completion, and leave the model's reasoning behind."""

import re
from typing import Any

from ..transport import Response
from .service import Service

_CUT_OFF_BY = {"length": "a limit on tokens", "content_filter": "its content filter"}

_NAME = "(?i:think|thinking|thought)"
_OPENING, _CLOSING = rf"(?:<{_NAME}>|\[THINK\])", rf"(?:</{_NAME}>|\[/THINK\])"
_PAIR = rf"{_OPENING}[.…]{{0,3}}{_CLOSING}"
_TAG = re.compile(rf"(?P<pair>{_PAIR})|(?P<opening>{_OPENING})|{_CLOSING}")
_END = re.compile(rf"{_CLOSING}|\Z")
_MENTION = re.compile(
    rf"""
      (?<=[\s(][`"'“‘«]) (?:{_PAIR}|{_OPENING}|{_CLOSING}) [`"'”’»]   # in quotes
    | (?<=[\w,:][ ]) {_OPENING} (?:{_CLOSING})? [ .…,;:!?)]           # inside a sentence
    | (?<=[\w,:][ ]) {_CLOSING} (?:[.,;:!?)]|[ ][a-z])                # and the sentence goes on
    | (?<=[\u3040-\u9fff]) {_OPENING} [\u3040-\u9fff]                 # in a script without spaces
    """,
    re.VERBOSE,
)


def answer_in(response: Response, service: Service) -> str:
    """Fields beside the content, such as ``reasoning`` and ``reasoning_content``, go unread."""
    try:
        choice = response.json()["choices"][0]
        message, cause = choice["message"], _CUT_OFF_BY.get(choice.get("finish_reason"))
        text = _joined(message.get("content"), "text")
        refusal = message.get("refusal") or _joined(message.get("content"), "refusal")
        (text + refusal).encode()  # refuses half a surrogate pair
    except (AttributeError, LookupError, TypeError, ValueError):
        raise response.error("a reply that is not a chat completion") from None
    if refusal:
        raise response.error(f"a refusal: {service.quoted(refusal)}")
    if cause:
        raise response.error(f"an answer that was cut off by {cause}")
    return without_reasoning(text)


def without_reasoning(text: str) -> str:
    """`text` without what its tags mark as reasoning. A mere mention of a tag stays."""
    kept: list[str] = []
    start = at = 0
    while tag := _TAG.search(text, at):
        at = tag.end()
        if _MENTION.match(text, tag.start()):
            continue
        if tag["pair"] or tag["opening"]:
            kept.append(text[start : tag.start()])
        else:  # the chat template opened it, so all that came before was reasoning
            kept.clear()
        if tag["opening"] and (end := _END.search(text, at)):
            at = end.end()
        start = at
    return "".join([*kept, text[start:]]).strip()


def _joined(content: Any, kind: str) -> str:
    """A content is one text, or a list of parts that each name their kind."""
    if content is None or isinstance(content, str):
        content = [{"type": "text", "text": content or ""}]
    return "".join(part[kind] for part in content if part["type"] == kind)
