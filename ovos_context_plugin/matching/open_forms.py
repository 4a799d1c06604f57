"""Match the reply to an open form."""

from collections.abc import Iterator
from datetime import datetime

from ..context.gates import LiveContext
from ..context.keys import name_of
from ..forms.form import Form
from ..forms.lists import slots_of
from ..forms.state import FORM, QUESTION, newest_first
from ..language.text import Sentence
from ..reading.acts import asks_to_repeat
from ..reading.answers import is_plainly_an_answer, read_answer
from ..reading.reply import Act, Fit, Reply
from ..reading.slots import Slots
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
        slots = intent and intent.has_form and slots_of(form, catalog.slots(intent, lang))
        if intent and slots and _is_of(form, name, slots):
            reply = read_answer(sentence, slots, form.focus, now)
            fits = reply.fit is not Fit.NONE
            is_waiting = key in context.waiting
            yield Verdict(
                intent,
                sentence.raw,
                _REPLY[reply.fit],
                form.values,
                recency=context.newest([key]) if fits else -2,
                refusal=_why_not_taken(reply, sentence, slots, is_waiting=is_waiting),
                resumes=key,
                reply=reply,
            )
            return


def _is_of(form: Form, intent: str, slots: Slots) -> bool:
    """A client that carries its session can name any slot."""
    names = {
        form.slot,
        *form.doubts,
        *form.due,
        *form.defaulted,
        *form.unread,
        *(form.offer or ())[:1],
    }
    is_question = name_of(intent) == QUESTION
    return names <= {None, *slots.specs} and is_question == (form.asked is not None)


def _why_not_taken(
    reply: Reply, sentence: Sentence, slots: Slots, *, is_waiting: bool
) -> str | None:
    if reply.act is Act.ASKED and reply.fit is Fit.NONE:
        return "leaves a question to the fallbacks"
    is_heard = reply.values or reply.doubts or (reply.act and reply.act.is_command)
    if not is_heard and asks_to_repeat(slots.lexicon.cues(sentence)):
        return "a repeat is for whoever spoke last"
    if is_waiting and not is_plainly_an_answer(reply, sentence, slots):
        return "waits quietly, and takes only a plain answer"
    return None
