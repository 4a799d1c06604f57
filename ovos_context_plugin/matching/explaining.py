"""Put a round's outcome into words, from the verdicts that decided it."""

from ..forms.state import FORM
from .intent import Verdict, plain_name
from .matcher import Round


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
