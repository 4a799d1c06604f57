"""Show each step of a reading, for ``/why``."""

from collections.abc import Collection, Iterator
from datetime import datetime

from ..language.lexicon import Cues
from ..language.text import Sentence, Span
from .clauses import find_clauses
from .reader import Reader
from .reply import Act, Focus, Reply
from .signals import propose_acts
from .slots import Slots

Row = tuple[str, str]
"""The step, and one thing that it found."""

_MOST_ROWS = 8


def explain_act(cues: Cues, act: Act | None) -> list[Row]:
    """How a reply to a gated yes or no was read."""
    return [*_signals(cues, ()), ("read", act.value if act else "neither a yes nor a no")]


def explain_reply(
    sentence: Sentence, slots: Slots, focus: Focus, now: datetime, reply: Reply
) -> list[Row]:
    """The tags and candidates that `reply` came from."""
    reader = Reader(sentence, slots, focus, now)
    rows = []
    for span, _, options, grade, amount in reader.tags.mentions[:_MOST_ROWS]:
        found = f"{amount.kind if amount else 'listed'} {_either(options)}"
        found += f" ({grade.value})" if options else ""
        rows.append(("tag", f"{_quoted(sentence, span)}: {found}"))
    for _, slot, score, stand, cover in reader.candidates[:_MOST_ROWS]:
        rows.append(
            ("maybe", f"{_quoted(sentence, cover)}: {slot}, {stand.value}, score {score:g}")
        )
    signals = _signals(reader.cues, reader.resolve().explained) if reply.act else []
    return [*dict.fromkeys(rows), *signals, ("read", "; ".join(_outcome(reply)) or reply.fit.value)]


def _signals(cues: Cues, known: Collection[int]) -> list[Row]:
    signals = propose_acts(cues, find_clauses(cues), known)[:_MOST_ROWS]
    return [("maybe", f"{_quoted(cues.sentence, span)}: {kind.value}") for kind, span in signals]


def _outcome(reply: Reply) -> Iterator[str]:
    if reply.act:
        yield reply.act.value
    yield from (f"{name} = {value}" for name, value in reply.values.items())
    yield from (f"{name} may be {_either(options)}" for name, options in reply.doubts.items())
    yield from (f"{name} is not {value}" for name, value in reply.rejected)
    yield from (f"{name} is to be asked again" for name in reply.reopened)


def _either(options: tuple[object, ...]) -> str:
    return " or ".join(map(str, options)) or "that cannot be told"


def _quoted(sentence: Sentence, span: Span) -> str:
    return f'"{sentence.as_said(span)}"'
