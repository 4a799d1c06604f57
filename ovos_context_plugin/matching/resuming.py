"""Match a follow-up fragment."""

from collections.abc import Iterator
from datetime import datetime

from ..context.gates import LiveContext
from ..forms.lists import slots_of
from ..forms.state import LAST, newest_first
from ..language.text import Sentence
from ..reading.fragments import read_fragment
from ..reading.reply import Fit
from .catalog import Catalog
from .intent import Tier, Verdict

# Each is below what a full request with the same words would score.
_FRAGMENT = {Fit.EXACT: 0.9, Fit.PADDED: 0.5, Fit.LOOSE: Tier.LOW.value}


def fragment_verdicts(
    catalog: Catalog, sentence: Sentence, lang: str, context: LiveContext, now: datetime
) -> Iterator[Verdict]:
    """One for each recent request that the sentence could change: "and tomorrow?"."""
    for key, name, last in newest_first(LAST, context.entries):
        intent = catalog.intents.get(name)
        if intent is None or last.asked or not (intent.follows_up and intent.from_mixin):
            continue
        slots = slots_of(last, catalog.slots(intent, lang, for_fragments=True))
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
