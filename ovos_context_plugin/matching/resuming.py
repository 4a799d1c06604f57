"""Match an utterance that carries on: the reply to an open form, or a follow-up fragment."""

from collections.abc import Iterator
from datetime import datetime

from ..context.gates import LiveContext
from ..forms.state import FORM, LAST, newest_first
from ..language.text import Sentence
from ..reading.answers import read_answer
from ..reading.fragments import read_fragment
from ..reading.reply import Act, Fit
from .catalog import Catalog
from .intent import PADDED, Tier, Verdict

LOOSE = 0.3
_REPLY = {
    Fit.EXACT: 1.0,
    Fit.PADDED: PADDED,
    Fit.TEXT: LOOSE,
    Fit.LOOSE: LOOSE,
    Fit.NONE: Tier.LOW.value,
}
# Each is below what a full request with the same words would score.
_FRAGMENT = {Fit.EXACT: 0.9, Fit.PADDED: 0.5, Fit.LOOSE: Tier.LOW.value}


def form_verdict(
    catalog: Catalog, sentence: Sentence, lang: str, context: LiveContext, now: datetime
) -> Iterator[Verdict]:
    """Only the newest form listens. If nobody else wants the utterance, it asks again."""
    for key, name, form in newest_first(FORM, context.entries):
        intent = catalog.intents.get(name)
        slots = intent and intent.has_form and catalog.slots(intent, lang)
        # A client that carries its session can name any slot.
        if intent and slots and {form.slot, *form.doubts} <= {None, *slots.specs}:
            reply = read_answer(sentence, slots, form.focus, now)
            fits = reply.fit is not Fit.NONE
            is_question = reply.act is Act.ASKED and not fits
            yield Verdict(
                intent,
                sentence.raw,
                _REPLY[reply.fit],
                form.values,
                recency=context.newest([key]) if fits else -2,
                refusal="leaves a question to the fallbacks" if is_question else None,
                resumes=key,
                reply=reply,
            )
            return


def fragment_verdicts(
    catalog: Catalog, sentence: Sentence, lang: str, context: LiveContext, now: datetime
) -> Iterator[Verdict]:
    """One for each recent request that the sentence could change: "and tomorrow?"."""
    for key, name, last in newest_first(LAST, context.entries):
        intent = catalog.intents.get(name)
        if intent is None or not (intent.follows_up and intent.from_mixin):
            continue
        slots = catalog.slots(intent, lang, for_fragments=True)
        reply = read_fragment(sentence, last.values, slots, now, is_invited=True).reply
        can_ask = reply.doubts.keys() <= {slot.name for slot in intent.slots}
        if reply.fit is not Fit.NONE and can_ask:
            yield Verdict(
                intent,
                sentence.raw,
                _FRAGMENT[reply.fit],
                {**last.values, **reply.values},
                recency=context.newest([key]),
                refusal=intent.gates.why_closed(context),
                resumes=key,
                reply=reply,
            )
