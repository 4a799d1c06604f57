"""Find what "it" may stand for: the thing that the last request made, set or asked about."""

from collections.abc import Iterator

from ...language.follow_ups import VERBS, follow_up_words, name_words
from ...language.lexicon import BEFORE_A_NOUN
from ...language.text import Span, stretches
from ...reading.effects import Effect
from .earlier import Earlier, text_positions

_MOST_NOUNS = 4
_MAKING_NAMES = {"create", "new", "set", "start"}
_IDLE_NAMES = {"handle", "intent", "alt"}


def things_in(earlier: Earlier) -> list[str]:
    """Each with a definite article, the likeliest first: "the pasta timer". Then each without."""
    nouns = [
        (earlier.sentence.words[at] if earlier.cues.at(at) & BEFORE_A_NOUN else "", span)
        for span in _nouns(earlier)
        if _is_object(earlier, at := _before(earlier, span))
    ]
    said = [(article, earlier.sentence.as_said(span)) for article, span in nouns]
    if earlier.effect is Effect.CREATES and not said:
        said = [("", each) for each in _named_by_the_intent(earlier)]
    definite = (f"{each} {noun}" for article, noun in said for each in _definite(earlier, article))
    return list(dict.fromkeys([*definite, *(noun for _, noun in said)]))


def _nouns(earlier: Earlier) -> list[Span]:
    """Each run of telling words that has a slot or one of the intent's own words."""
    sentence, texts = earlier.sentence, text_positions(earlier.values)
    others = follow_up_words(earlier.slots.lexicon).positions(sentence, *VERBS, "step")
    others |= earlier.amount_words | earlier.cues.positions("idle")
    if "auxiliary" in earlier.cues.at(0):  # the "locked" of "is the door locked"
        others.add(len(sentence.words) - 1)
    telling = [at for at in range(len(sentence.words)) if at not in others]
    own = {at for at in telling if sentence.words[at] in earlier.slots.own_words} - texts
    # "Remind me to feed a cat" makes no cat.
    heads = own if earlier.effect is Effect.CREATES else own | texts
    runs = [run for run in stretches(telling) if not heads.isdisjoint(run.positions)]
    # "The current volume" is the volume, but "the pasta timer" is not just any timer.
    plain = (run for run in runs if own.issuperset(run.positions))
    singles = (Span(at, at + 1) for run in plain for at in reversed(run.positions))
    return list(dict.fromkeys([*runs, *singles]))[:_MOST_NOUNS]


def _before(earlier: Earlier, noun: Span) -> int:
    """Where its article would be, which may be before other words: "*a* ten minute timer"."""
    at = noun.start - 1
    while at in earlier.amount_words or (at >= 0 and "idle" not in earlier.cues.of[at]):
        at -= 1
    return at


def _is_object(earlier: Earlier, before: int) -> bool:
    """After "add lunch to my calendar", "delete it" does not mean the calendar."""
    own = earlier.cues.at(before)
    if earlier.effect is Effect.CREATES and "article" not in own:
        return False
    lead = own | earlier.cues.at(before - 1) if own & BEFORE_A_NOUN else own
    return earlier.effect is Effect.ASKS or "link" not in lead


def _named_by_the_intent(earlier: Earlier) -> Iterator[str]:
    """In "wake me at seven" there is no alarm, but there is one in ``CreateAlarm``."""
    name = name_words(earlier.intent_name.partition(":")[2]).words
    match [word for word in name if word not in _IDLE_NAMES]:
        case [verb, noun] if verb in _MAKING_NAMES:
            yield noun


def _definite(earlier: Earlier, article: str) -> Iterator[str]:
    if "determiner" in earlier.slots.lexicon.cues_of((article,)):
        yield article
    yield from follow_up_words(earlier.slots.lexicon).definite(article)
