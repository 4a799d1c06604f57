"""Put a round's outcome into words, from the verdicts that decided it."""

from collections.abc import Sequence

from ..forms.lists import slots_of
from ..forms.state import FORM, decode
from ..reading.reader import Row, explain_act, explain_reply
from ..reading.reply import MAX_WORDS, Focus
from .intent import Verdict, plain_name
from .matcher import Round


def how_it_was_read(round_: Round, findings: Sequence[Verdict]) -> list[Row]:
    """The reader's steps, if an open form, a follow-up or a gated yes or no heard the utterance."""
    catalog, lang = round_.catalog, round_.lang
    with catalog.lock:
        for verdict in findings:
            state = verdict.resumes and decode(round_.context.entries[verdict.resumes].value)
            if state and verdict.reply and len(round_.heard.sentence.words) <= MAX_WORDS:
                is_form = FORM in str(verdict.resumes)
                declared = catalog.slots(verdict.intent, lang, for_fragments=not is_form)
                slots = slots_of(state, declared)
                focus = state.focus if is_form else Focus(filled=state.values)
                return explain_reply(
                    round_.heard.sentence, slots, focus, round_.heard.now, verdict.reply
                )
        asking = [each for each in round_.open_intents() if catalog.answer(each, lang)]
    heard = round_.heard
    act = heard.act if any(each.slots for each in asking) else heard.act_for_now
    return explain_act(heard.cues, act) if asking else []


def reason(round_: Round, winner: Verdict | None, dispatched: str | None) -> str:
    """`winner` is the plugin's match, if any, and `dispatched` the intent that ran."""
    others = [each for each in round_.claims if each is not winner]
    if winner is None:
        if dispatched and others:
            return f"a stock engine matched it before {_name(others[0])} had its stage, or better"
        if dispatched:
            return "context made no difference, so a stock engine matched it"
        return f"{_name(others[0])} gave way to a rival" if others else "no open intent fits"
    if winner.resumes:
        if FORM not in winner.resumes:
            return "it is the newest request whose slots the fragment fits"
        return "its form is the newest that is open, and no other intent fits better"
    if winner.intent.with_engines and not winner.sources:
        return "its words fit, though the stock engines missed it"
    if others and others[0].recency < winner.recency and others[0].confidence >= winner.confidence:
        return f"its context is newer than that of {_name(others[0])}"
    if others:
        if others[0].confidence == winner.confidence:
            return f"it ties with {_name(others[0])}, and comes first"
        return f"it fits better than {_name(others[0])}"
    if winner.sources:
        return f"it fits, with {' and '.join(winner.sources.values())} from context"
    return "it is the only gated intent that fits and is open"


def _name(verdict: Verdict) -> str:
    return plain_name(verdict.intent.name)
