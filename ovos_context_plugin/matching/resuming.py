"""Match an utterance that carries on: the reply to an open form, or a follow-up fragment."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ..context.gates import LiveContext
from ..dialog.fragments import read_fragment
from ..dialog.replies import Fit, read_reply
from ..dialog.state import FORM, LAST, newest_first
from ..language.text import Sentence
from .catalog import Catalog
from .intent import PADDED, Tier, Verdict

_REPLY = {Fit.EXACT: 1.0, Fit.PADDED: PADDED, Fit.LOOSE: 0.3, Fit.NONE: Tier.LOW.value}
# Each is below what a full request with the same words would score.
_FRAGMENT = {Fit.EXACT: 0.9, Fit.PADDED: 0.5, Fit.LOOSE: Tier.LOW.value}


def form_verdict(
    catalog: Catalog, sentences: Sequence[Sentence], lang: str, context: LiveContext, now: datetime
) -> Iterator[Verdict]:
    """Only the newest form listens. If nobody else wants the utterance, it asks again."""
    for key, name, form in newest_first(FORM, context.entries):
        intent = catalog.intents.get(name)
        if intent and intent.has_form and sentences:
            slots = catalog.slots(intent, lang)
            fits = {each.raw: read_reply(each, form, slots, now)[1] for each in sentences}
            best = max(fits, key=lambda utterance: _REPLY[fits[utterance]])
            recency = -2 if fits[best] is Fit.NONE else context.newest([key])
            yield Verdict(
                intent, best, _REPLY[fits[best]], form.values, recency=recency, resumes=key
            )
            return


def fragment_verdicts(
    catalog: Catalog, sentences: Sequence[Sentence], lang: str, context: LiveContext, now: datetime
) -> Iterator[Verdict]:
    for key, name, last in newest_first(LAST, context.entries):
        intent = catalog.intents.get(name)
        if intent is None or not intent.follows_up:
            continue
        slots = catalog.slots(intent, lang, for_fragments=True)
        for sentence in sentences:
            values, fit = read_fragment(sentence, last.values, slots, now)
            if values:
                yield Verdict(
                    intent,
                    sentence.raw,
                    _FRAGMENT[fit],
                    {**last.values, **values},
                    recency=context.newest([key]),
                    refusal=intent.gates.why_closed(context),
                    resumes=key,
                )
                break
