"""Say the last request again, as it was or with other words: "again", "and where?"."""

from collections.abc import Iterable, Iterator

from ...language.lexicon import BEFORE_A_NOUN, CueSet, Lexicon
from ...language.syntax import sample
from ...language.text import Sentence, Span
from ...reading.amounts import plain_amounts
from ...reading.effects import Effect
from .earlier import Earlier, text_positions
from .said import Rewrite, Said, Way, spliced

_LONGEST_SWAP = 3
_SAMPLES_A_LINE = 50


def repeated(earlier: Earlier, said: Said) -> Iterator[Rewrite]:
    """A bare "again" may only ask to hear the answer, so it makes nothing a second time."""
    is_asked_for = said.has("again") and earlier.effect is not Effect.CREATES
    if is_asked_for or said.opening.repeats or earlier.effect is Effect.STEPS:
        yield Rewrite(earlier.sentence.raw, Way.REPEATED)


def rephrased(said: Said) -> Iterator[Rewrite]:
    """Put "what was that?" in the words that a skill which repeats answers is likeliest to list."""
    is_whole = len(said.sentence.words) == 1  # "pardon?", but not "now what?"
    if is_whole or any(len(span.positions) > 1 for span in said.cues.spans("repeat")):
        yield from (Rewrite(each, Way.REPHRASED) for each in said.words.framed("repeats", ""))


def swapped(earlier: Earlier, said: Said) -> Iterator[Rewrite]:
    """Put the follow-up's words in place of each few of the request's own."""
    core, values = said.core, tuple(earlier.texts.values())
    if not core or earlier.effect in (Effect.CREATES, Effect.ACTS):
        return
    if said.has("step") and earlier.is_about_a_level and earlier.effect is not Effect.STEPS:
        return  # "lower" after "set it to 40" is no step of 40
    noun = Span(core.start + bool(said.cues.of[core.start] & BEFORE_A_NOUN), core.end)
    telling = {said.sentence.words[at] for at in noun.positions if _tells(said.cues.of[at])}
    is_new = not telling.issubset(earlier.sentence.words) and len(noun.positions) <= _LONGEST_SWAP
    if not is_new or plain_amounts(said.sentence, said.lang, said.now):
        return
    for old in _swappable(earlier):
        text = spliced(earlier.sentence, {old: said.sentence.as_said(noun)})
        yield Rewrite(text, Way.SWAPPED, values)
    if earlier.effect is Effect.ASKS and noun != core:  # "and the date" is a question by itself
        places = map(earlier.with_its_lead, filter(earlier.is_place, earlier.values))
        texts = said.words.framed("asks_for", " ".join([said.sentence.as_said(core), *places]))
        yield from (Rewrite(each, Way.SWAPPED, values) for each in texts)


def here(earlier: Earlier, said: Said) -> Iterator[Rewrite]:
    """Take the place out of a question, for "and here?"."""
    is_here = said.core and said.words.is_only(said.sentence.as_said(said.core), "here")
    if is_here and earlier.effect is Effect.ASKS:
        for place in map(earlier.led_span, filter(earlier.is_place, earlier.values)):
            yield Rewrite(spliced(earlier.sentence, {place: ""}), Way.REPLACED)


def another_kind(earlier: Earlier, said: Said) -> Iterator[Rewrite]:
    """In "and an alarm for seven", only the verb of "set a timer" is missing."""
    core, articles = None if said.opening.corrects else said.core, earlier.cues.spans("article")
    if core and articles and "article" in said.cues.of[core.start] and "and" in said.cues.said:
        tail = Span(articles[0].start, len(earlier.cues.of))
        yield Rewrite(spliced(earlier.sentence, {tail: said.sentence.as_said(core)}), Way.ADDED)


def same_but_for_grammar(text: str, lines: Iterable[str], words: Lexicon) -> Iterator[str]:
    """The sentences of those templates that have no slot, and just the telling words of `text`."""

    def telling(sentence: Sentence) -> set[str]:
        return {word for word in sentence.words if _tells(words.cues_of((word,)))}

    wanted = telling(Sentence(text))
    for line in lines if len(wanted) > 1 else ():
        if all(word in line.lower() for word in wanted):
            plain = (each for each in sample(line, _SAMPLES_A_LINE) if "{" not in each)
            yield from (each for each in plain if telling(Sentence(each)) == wanted)


def _swappable(earlier: Earlier) -> Iterator[Span]:
    """The shortest first, so that as much of the request is kept as can be."""
    cues, texts = earlier.cues.of, text_positions(earlier.values)
    for length in range(1, _LONGEST_SWAP + 1):
        for start in range(len(cues) - length + 1):
            span = Span(start, start + length)
            is_particle = length == 1 and "link" in cues[start]  # the "on" of "turn on"
            if texts.isdisjoint(span.positions) and (
                is_particle or any(map(_tells, cues[start : span.end]))
            ):
                yield span


def _tells(cues: CueSet) -> bool:
    return "idle" not in cues or "question" in cues
