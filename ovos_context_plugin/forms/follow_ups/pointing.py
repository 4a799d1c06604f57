"""Spell out what a follow-up leaves unsaid: "the date there", "cancel it", "how long is left"."""

import unicodedata
from collections.abc import Iterator

from ...language.text import Span
from ...reading.effects import asks
from .earlier import Earlier
from .said import Rewrite, Said, Way, spliced, unled
from .things import things_in

_SHORTEST_VERB = 3


def may_point(said: Said) -> bool:
    """Whether it has a word that could stand for a value."""
    return bool(_pronouns(said)) or said.has("there") or said.has("then")


def pointed(earlier: Earlier, said: Said) -> Iterator[Rewrite]:
    """Put one of the request's values in place of a word that points at it."""
    sentence, values = said.clause.sentence, tuple(earlier.texts.values())
    there, then = said.words.spans(sentence, "there"), said.words.spans(sentence, "then")
    pronouns = [each for each in _pronouns(said) if each not in there]
    for name, (span, amount) in earlier.values.items():
        if earlier.is_place(name):
            pointers, value = there, earlier.with_its_lead(name)
        elif amount is None:
            pointers, value = pronouns, earlier.texts[name]
        elif amount.kind == "date":
            pointers, value = then + pronouns, earlier.sentence.as_said(unled(span, earlier.cues))
        else:
            continue
        yield from (Rewrite(spliced(sentence, {at: value}), Way.POINTED, values) for at in pointers)


def completed(earlier: Earlier, said: Said) -> Iterator[Rewrite]:
    """Put what the request was about in place of "it", or add it to a question or a step.

    A command must say "it": after a timer, "cancel" alone may only mean "stop listening".
    """
    clause, pronouns = said.clause, _pronouns(said)
    sentence, whole = clause.sentence, Span(0, len(clause.of))
    is_question = asks(clause, said.lexicon) and not all("idle" in each for each in clause.of)
    gaps = [*((span, "") for span in pronouns), *_verbs_with_a_pronoun(said)]
    step = _bare_step(said, pronouns) if earlier.is_about_a_level else None
    for thing in things_in(earlier):
        texts = [spliced(sentence, {span: f"{verb} {thing}".lstrip()}) for span, verb in gaps]
        if said.words.is_only(sentence.raw, "remaining"):
            texts += said.words.framed("asks_remaining", "", thing)
        if step:
            texts += said.words.framed("steps", step, thing)
        elif is_question and not pronouns:
            texts += said.words.framed("asks_about", sentence.as_said(whole), thing)
        yield from (Rewrite(each, Way.COMPLETED, (thing,)) for each in texts)


def _bare_step(said: Said, pronouns: list[Span]) -> str | None:
    """The "louder" of "make it louder", or the "up by 10" of just that."""
    sentence = said.clause.sentence
    passed = said.words.positions(sentence, "setting").union(*(each.positions for each in pronouns))
    start = next((at for at in range(len(sentence.words)) if at not in passed), None)
    if start is None or start not in said.words.positions(sentence, "step"):
        return None
    rest = Span(start, len(sentence.words))
    return (
        None
        if passed.intersection(rest.positions) or "or" in said.clause.said
        else sentence.as_said(rest)
    )


def _pronouns(said: Said) -> list[Span]:
    """The last first: in "is it far from there", that is the one that points."""
    cues, words = said.clause, said.clause.sentence.words
    found = cues.spans("pronoun")
    for at, word in enumerate(words):
        # The lexicon joins "is it" into one phrase; and in "annule le", the article is a pronoun.
        if said.lexicon.points(word) or (at == len(words) - 1 and "determiner" in cues.of[at]):
            found.append(Span(at, at + 1))

    def stands_alone(span: Span) -> bool:
        """Unlike the "that" of "that alarm"."""
        is_before_a_word = span.end < len(words) and "idle" not in cues.of[span.end]
        is_step = span.end in said.words.positions(cues.sentence, "step")
        return is_step or not (is_before_a_word and "determiner" in cues.of[span.start])

    return sorted(filter(stands_alone, set(found)), reverse=True) if len(words) > 1 else []


def _verbs_with_a_pronoun(said: Said) -> Iterator[tuple[Span, str]]:
    """Each word that may be one, "cancélalo", and the verb, whose accent the pronoun brought."""
    for at, word in enumerate(said.clause.sentence.words):
        for verb in map(word.removesuffix, filter(word.endswith, said.words.attached)):
            plain = unicodedata.normalize("NFD", verb).replace("\N{COMBINING ACUTE ACCENT}", "")
            spellings = dict.fromkeys((verb, unicodedata.normalize("NFC", plain)))
            yield from (
                (Span(at, at + 1), each) for each in spellings if len(each) >= _SHORTEST_VERB
            )
