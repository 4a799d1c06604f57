"""What the user did: agreed, refused, cancelled, asked or hesitated.

Each clause proposes signals, and `resolve_act` weighs them together. A yes stands only if nothing
after it takes it back, since acting on a false yes costs more than asking again.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from ..language.lexicon import Cue, Cues, CueSet, any_of
from ..language.text import Span
from .clauses import STANCE, Clause, Mood
from .reply import Act


class Kind(Enum):
    YES = "yes"
    PRAISE = "praise"
    OKAY = "okay"
    NO = "no"
    """A refusal that stands by itself."""
    DISLIKE = "a refusal of something"
    """It refuses, but after a yes it may be about something else: "I don't want sugar"."""
    QUALM = "a qualm"
    """It refuses nothing, and yet no yes stands beside it."""
    RETRACTION = "a change of mind"
    QUESTION = "a question"
    GO_ON = "a request to go on"
    """Words of the user's own that point back at the offer: "book it", "I want to go"."""
    OTHER = "other words"
    RIDER = "an added wish"


class Signal(NamedTuple):
    kind: Kind
    span: Span


_AGREEING = (Kind.YES, Kind.PRAISE, Kind.OKAY)
_REFUSING = (Kind.NO, Kind.DISLIKE)
_QUALMS = any_of("contrast", "alternative", "hedge", "unsure", "cancel", "exclusion", "fallback")
_DENIALS = any_of("no", "negation", "refusal", "later")
_SIGNALLING = STANCE | _QUALMS | _DENIALS | any_of("correction", "hesitation", "change", "farewell")
_LONE = any_of("lone_yes", "courtesy", "filler")
_PRAISING = any_of("approval", "consent")
_OBJECTS = any_of("pronoun", "determiner", "article", "grammar")
_PADDING = any_of("idle", "correction", "no", "okay", "yes")
_BARE: tuple[tuple[Cue, Act], ...] = (
    ("cancel", Act.CANCELLED),
    ("repeat", Act.HESITATED),
    ("unsure", Act.UNSURE),
    ("hesitation", Act.HESITATED),
    ("filler", Act.HESITATED),
)
_BARE_CUES = any_of(*(cue for cue, _ in _BARE))


def bare_act(cues: Cues, own_words: Collection[str]) -> tuple[Act, bool] | None:
    """An act that is all that was said, and whether it came with no other word.

    "Cancel my pizza" is one for a pizza skill, and "cancel my timer" is not.
    """
    if cues.said.isdisjoint(_BARE_CUES):
        return None
    words = cues.sentence.words
    for cue, act in _BARE:
        rest = [at for at, each in enumerate(cues.of) if cue not in each]
        if len(rest) == len(words):
            continue
        is_alone = all(cues.of[at] & _BARE_CUES or _is_courteous(cues.of[at]) for at in rest)
        if is_alone and not (cue == "filler" and cues.said & STANCE):  # "um, okay"
            return act, True
        is_padded = all(cues.of[at] & _PADDING or words[at] in own_words for at in rest)
        if is_padded and cue in ("cancel", "repeat") and not _is_turned(cues, cue):
            return act, False
    return None


def _is_courteous(cues: CueSet) -> bool:
    return "polite" in cues or "correction" in cues


def _is_turned(cues: Cues, cue: Cue) -> bool:
    """Whether the word is asked about, "can I cancel", or is part of a yes: "yes, again"."""
    return (
        "question" in cues.said
        or "speech" in cues.said
        or (cue == "repeat" and bool(cues.said & STANCE))
    )


def propose_acts(cues: Cues, clauses: Sequence[Clause], known: Collection[int]) -> list[Signal]:
    """`known` are the words without a cue that have a meaning: values, and the intent's own."""
    if "lone_yes" in cues.said and all(each & _LONE for each in cues.of):
        return [Signal(Kind.YES, Span(0, len(cues.of)))]
    signals: list[Signal] = []
    phrases = {span.start: (span, each) for span, each in cues.phrases if each & _SIGNALLING}
    for clause in clauses:
        unknown = [at for at in clause.positions if not cues.of[at] and at not in known]
        unknown = [at for at in unknown if cues.sentence.words[at][0].isalnum()]
        said = [phrases[at] for at in clause.positions if at in phrases]
        read = _in_statement if clause.mood is Mood.STATEMENT else _in_question
        signals += read(cues, clause, said, unknown)
    return signals


def _in_statement(
    cues: Cues, clause: Clause, said: list[tuple[Span, CueSet]], unknown: list[int]
) -> Iterator[Signal]:
    first_unknown = unknown[0] if unknown else clause.end
    wishes = [at for at in clause.positions if "wish" in cues.of[at]] if unknown else []
    is_negated = False
    for span, own in said:
        is_leading = span.start < first_unknown
        stands_out = is_leading or span.end == clause.end
        if own & _DENIALS:
            is_telling = is_leading and (
                span.start == clause.start or len(unknown) < 2 or bool(wishes)
            )
            if is_negated and not own & any_of("no", "later"):  # "not wrong"
                yield Signal(Kind.RETRACTION if "refusal" in own else Kind.QUALM, span)
            elif "negation" in own and "no" not in own:
                is_telling |= span.end == clause.end and len(unknown) < 3  # "den Tisch nicht"
                kind = Kind.QUALM if not is_telling else Kind.DISLIKE if unknown else Kind.NO
                yield Signal(kind, span)
                is_negated = True
            elif not stands_out:
                yield Signal(Kind.QUALM, span)
            else:
                is_about_more = span.end == first_unknown < clause.end or "no" not in own
                is_soft = (unknown and is_about_more) or "speech" in cues.at(span.start - 1)
                yield Signal(Kind.DISLIKE if is_soft else Kind.NO, span)
        elif own & STANCE:
            if is_negated:
                continue
            if "yes" in own and stands_out:
                yield Signal(Kind.YES, span)
            elif "consent" in own and is_leading:
                is_verb = "to" in cues.at(span.start - 1) or _has_object(
                    cues, span, first_unknown, clause
                )
                yield Signal(Kind.OKAY if is_verb else Kind.YES, span)
            elif is_leading:
                is_attribute = _has_object(cues, span, first_unknown, clause)
                yield Signal(Kind.OKAY if "okay" in own or is_attribute else Kind.PRAISE, span)
        elif own & any_of("correction", "hesitation") and not own & any_of("cancel", "alternative"):
            yield Signal(Kind.RETRACTION, span)
            is_negated = False
        elif own & _QUALMS:
            yield Signal(Kind.QUALM, span)
            is_negated |= "exclusion" in own  # "no, instead of yes"
        elif "farewell" in own:
            yield Signal(Kind.OTHER, span)
        elif span.end < clause.end:  # "change the size"
            yield Signal(Kind.RIDER, span)
    if unknown:
        yield Signal(_own_words(cues, clause, unknown, bool(wishes)), Span(unknown[0], clause.end))


def _has_object(cues: Cues, verb: Span, first_unknown: int, clause: Clause) -> bool:
    """Whether this is "continue playing" or "accept the call", and no word of consent."""
    between = cues.of[verb.end : first_unknown]
    return first_unknown < clause.end and all("determiner" in each for each in between)


def _own_words(cues: Cues, clause: Clause, unknown: list[int], is_wish: bool) -> Kind:
    """What the words that no table knows are doing there."""
    lead = unknown[0] - 1
    while lead > clause.start and cues.of[lead] & any_of("determiner", "article"):
        lead -= 1
    opens_with_link = lead >= clause.start and "link" in cues.of[lead] and "to" not in cues.of[lead]
    if opens_with_link and "consent" not in cues.at(lead - 1):
        return Kind.RIDER  # "yes, with figs"
    points_back = any("pronoun" in cues.at(at + 1) for at in unknown) and len(unknown) < 3
    if points_back or (
        is_wish and any("to" in each for each in cues.of[clause.start : unknown[0]])
    ):
        return Kind.GO_ON
    is_verb = cues.at(lead) & any_of("courtesy", "grammar") or cues.at(unknown[0] + 1) & _OBJECTS
    is_praise = any(cues.of[at] & _PRAISING for at in clause.positions)
    is_wanted = cues.at(lead) & any_of("wish", "and")
    return Kind.OTHER if (is_verb or is_praise) and not is_wanted else Kind.RIDER


def _in_question(
    cues: Cues, clause: Clause, said: list[tuple[Span, CueSet]], unknown: list[int]
) -> Iterator[Signal]:
    """A question agrees to nothing, but it can hold a yes back: "is there a cheaper one"."""
    for span, own in said:
        is_closing = span.end == clause.end or cues.of[span.end]  # unlike "is there no lift"
        if "change" in own and clause.mood is Mood.PROPOSAL:
            yield Signal(Kind.RIDER, span)
        if own & any_of("alternative", "later", "refusal") or (
            is_closing and own & any_of("no", "negation", "cancel")
        ):
            yield Signal(Kind.QUALM, span)
    yield Signal(Kind.QUESTION, Span(clause.start, clause.end))


def resolve_act(signals: Sequence[Signal], *, is_read_back: bool = False) -> Act | None:
    """The act that the signals add up to.

    `is_read_back` says that a form has asked "is that right?". Praise then answers it even with a
    question after it, and a wish added to the yes is a change that must not be lost.
    """
    kinds = [each.kind for each in signals]
    del kinds[: _last_change_of_mind(kinds)]
    first = next((at for at, kind in enumerate(kinds) if kind in _AGREEING + _REFUSING), None)
    if first is None:
        return Act.ASKED if Kind.QUESTION in kinds else None
    if kinds[first] in _REFUSING:
        last = max(at for at, kind in enumerate(kinds) if kind in _REFUSING)
        return Act.WAVERED if Kind.YES in kinds[last:] else Act.REFUSED
    if Kind.NO in kinds:
        return Act.REFUSED
    if Kind.DISLIKE in kinds or Kind.QUALM in kinds or _ends_unsettled(kinds):
        return Act.WAVERED
    return Act.AGREED if _is_meant(kinds, is_read_back) else Act.WAVERED


def _last_change_of_mind(kinds: list[Kind]) -> int:
    """Where "no, wait, yes" starts anew."""
    turns = (at for at in range(len(kinds) - 1, 0, -1) if kinds[at - 1] is Kind.RETRACTION)
    return next((at for at in turns if kinds[at] is Kind.YES), 0)


def _ends_unsettled(kinds: list[Kind]) -> bool:
    """Whether a "wait" or an "actually" follows the last word of agreement."""
    last = max(at for at, kind in enumerate(kinds) if kind in _AGREEING)
    return Kind.RETRACTION in kinds[last:]


def _is_meant(kinds: list[Kind], is_read_back: bool) -> bool:
    """Whether the agreement answers the question, and is no mere opening to something else."""
    before_questions = kinds[: kinds.index(Kind.QUESTION)] if Kind.QUESTION in kinds else kinds
    if is_read_back and Kind.RIDER in before_questions:
        return False
    if Kind.YES in kinds:
        return True
    if is_read_back and Kind.PRAISE in kinds:
        return True
    return not {Kind.QUESTION, Kind.OTHER, Kind.RIDER}.intersection(kinds)


def stock_act(text: str, lang: str) -> Act | None:
    """What OVOS's own parser makes of `text`. It guesses, so it serves only tableless languages."""
    parser = _stock_parser()
    try:
        if hasattr(parser, "yes_or_no"):
            answer = parser.yes_or_no("", text, lang)
        else:
            answer = parser.match_yes_or_no(text, lang)
    except (LookupError, ValueError):
        return None
    return None if answer is None else Act.AGREED if answer else Act.REFUSED


@cache
def _stock_parser() -> Any:
    if find_spec("ovos_yes_no"):
        return import_module("ovos_yes_no").HeuristicYesNoEngine()

    def translate(*_args: object, **_kwargs: object) -> str:
        raise LookupError("it would send an unknown language to a public server")

    solver = import_module("ovos_yes_no_solver").YesNoSolver
    return type("OfflineSolver", (solver,), {"translate": translate})()
