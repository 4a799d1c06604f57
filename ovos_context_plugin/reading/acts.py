"""Resolve what the user did: agreed, refused, cancelled, asked or hesitated.

A yes stands only if nothing after it takes it back, since acting on a false yes costs more than
asking again.
"""

from collections.abc import Collection, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..language.lexicon import Cue, Cues, any_of
from .clauses import STANCE, find_clauses
from .reply import Act
from .signals import Kind, Signal, propose_acts

_AGREEMENTS = (Kind.YES, Kind.PRAISE, Kind.CONTENT, Kind.OKAY)
_REFUSALS = (Kind.NO, Kind.DISLIKE)
_BARE: dict[Cue, Act] = {
    "cancel": Act.CANCELLED,
    "repeat": Act.HESITATED,
    "puzzled": Act.HESITATED,
    "unsure": Act.UNSURE,
    "hesitation": Act.HESITATED,
    "filler": Act.HESITATED,
}
_BESIDE_BARE = any_of(*_BARE, "polite", "correction")
_AROUND_REPEAT = any_of("repeat", "proposal", "polite", "filler")
_PADDING = any_of("idle", "correction", "no", "okay", "yes")


def read_act(cues: Cues) -> Act | None:
    """What a reply does where no slot is in play, as at a gated yes or no."""
    if bare := bare_act(cues, ()):
        return Act.REFUSED if bare is Act.CANCELLED and "no" in cues.said else bare
    return resolve_act(propose_acts(cues, find_clauses(cues), ()))


def bare_act(cues: Cues, own_words: Collection[str]) -> Act | None:
    """A cancel, a hesitation or an "I don't know", if that is all that was said.

    "Cancel my pizza" is one for a pizza skill, and "cancel my timer" is not.
    """
    said, words = cues.said, cues.sentence.words
    cue = next((each for each in _BARE if each in said), None)
    takes_a_side = said & (STANCE if cue == "filler" else STANCE - {"okay"})
    if cue is None or (takes_a_side and cue != "cancel"):
        return None
    if all(each & _BESIDE_BARE for each in cues.of):
        return _BARE[cue]
    is_padded = all(
        cue in each or each & _PADDING or word in own_words
        for word, each in zip(words, cues.of, strict=True)
    )
    is_talked_about = "question" in said or "speech" in said  # "can it cancel", "say stop"
    may_be_padded = cue in ("cancel", "repeat", "puzzled") and not is_talked_about
    return _BARE[cue] if is_padded and may_be_padded else None


def asks_to_repeat(cues: Cues) -> bool:
    """Whether all that was said is a request to hear the last words again."""
    if "repeat" not in cues.said or "puzzled" in cues.said:
        return False
    is_polite_request = all(each & _AROUND_REPEAT for each in cues.of)  # "can you repeat that"
    return is_polite_request or bare_act(cues, ()) is Act.HESITATED


def resolve_act(signals: Sequence[Signal], *, is_read_back: bool = False) -> Act | None:
    """The act that the signals add up to. `is_read_back`: a form has asked "is that right?"."""
    kinds = _since_change_of_mind([each.kind for each in signals])
    agreements = [at for at, kind in enumerate(kinds) if kind in _AGREEMENTS]
    refusals = [at for at, kind in enumerate(kinds) if kind in _REFUSALS]
    if refusals and (not agreements or refusals[0] < agreements[0]):
        return Act.WAVERED if Kind.YES in kinds[refusals[-1] :] else Act.REFUSED
    if not agreements:
        return Act.ASKED if Kind.QUESTION in kinds else None
    if Kind.NO in kinds:
        return Act.REFUSED
    is_held_back = refusals or Kind.QUALM in kinds or Kind.RETRACTION in kinds[agreements[-1] :]
    is_answer = _approves(kinds) if is_read_back else _accepts(kinds)
    return Act.AGREED if is_answer and not is_held_back else Act.WAVERED


def _since_change_of_mind(kinds: list[Kind]) -> list[Kind]:
    """In "no, wait, yes", only the yes counts."""
    turns = (at for at in range(len(kinds) - 1, 0, -1) if kinds[at - 1] is Kind.RETRACTION)
    return kinds[next((at for at in turns if kinds[at] is Kind.YES), 0) :]


def _accepts(kinds: list[Kind]) -> bool:
    """Anything short of a yes may only open another request: "great, what's the time?"."""
    goes_on = not {Kind.QUESTION, Kind.OTHER, Kind.RIDER}.isdisjoint(kinds)
    return Kind.YES in kinds or (not goes_on and Kind.CONTENT not in kinds)


def _approves(kinds: list[Kind]) -> bool:
    """Praise answers a read-back whatever follows, but a wish added to it must not be lost."""
    before_questions = kinds[: kinds.index(Kind.QUESTION)] if Kind.QUESTION in kinds else kinds
    is_praised = Kind.PRAISE in kinds or Kind.CONTENT in kinds
    return Kind.RIDER not in before_questions and (is_praised or _accepts(kinds))


def stock_act(text: str, lang: str) -> Act | None:
    """OVOS's own yes or no. It guesses, so it serves only the languages that have no tables."""
    parser = _stock_parser()
    try:
        if hasattr(parser, "yes_or_no"):
            answer = parser.yes_or_no("", text, lang)
        else:
            answer = parser.match_yes_or_no(text, lang)
    except (LookupError, ValueError):
        return None
    if answer is None:
        return None
    return Act.AGREED if answer else Act.REFUSED


@cache
def _stock_parser() -> Any:
    if find_spec("ovos_yes_no"):
        return import_module("ovos_yes_no").HeuristicYesNoEngine()

    def translate(*_args: object, **_kwargs: object) -> str:
        raise LookupError("it would send an unknown language to a public server")

    solver = import_module("ovos_yes_no_solver").YesNoSolver
    return type("OfflineSolver", (solver,), {"translate": translate})()
