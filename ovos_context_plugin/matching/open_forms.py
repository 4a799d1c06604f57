"""Match the reply to an open form."""

from collections.abc import Iterator
from datetime import datetime

from ..context.gates import LiveContext
from ..forms.state import FORM, newest_first
from ..language.text import Sentence
from ..reading.answers import read_answer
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
