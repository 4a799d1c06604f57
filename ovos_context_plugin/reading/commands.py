"""Hear what people say to any form: "what are my options?", "go back", "start over"."""

from ..language.form_words import Command, form_words
from ..language.lexicon import any_of
from ..language.text import Span
from .mentions import Grade
from .reader import Reader
from .reply import Act, Fit, Reply

_ACTS: dict[Command, Act] = {
    "options": Act.ASKED_FOR_OPTIONS,
    "back": Act.WENT_BACK,
    "recap": Act.ASKED_FOR_RECAP,
    "restart": Act.STARTED_OVER,
    "skip": Act.SKIPPED,
    "none": Act.DECLINED,
}
_BESIDE = any_of("idle", "correction", "no", "okay", "yes", "hesitation", "unsure", "repeat")
_LONGEST = 25


def read_command(reader: Reader) -> Reply | None:
    """The command that the whole reply is, if it is one."""
    if len(reader.sentence.words) > _LONGEST:
        return None
    named = _slots_named(reader)
    command, used = _command_in(reader, named)
    if command is None or _is_a_value(used, reader):
        return None
    rest = [
        at
        for at, (word, own) in enumerate(zip(reader.sentence.words, reader.cues.of, strict=True))
        if not (at in used or at in named or word in reader.slots.own_words)
        and (not own & _BESIDE or ("negation" in own and "no" not in own))
    ]
    # "What flavours do you have" may be for another skill, which then has the first chance.
    is_loose = command == "options" and len(rest) == 1 and min(used) < rest[0] < max(used)
    if (rest and not is_loose) or not _applies(command, reader):
        return None
    about = next((name for at, name in named.items() if at not in used), None)
    return Reply(act=_ACTS[command], about=about, fit=Fit.LOOSE if rest else Fit.EXACT)


def _slots_named(reader: Reader) -> dict[int, str]:
    """The words that name a slot, in the plural too."""
    slots = reader.slots
    named = {at: label.slots[0] for at, label in reader.tags.label_at.items()}
    for at, word in enumerate(reader.sentence.words):
        for ending in slots.lexicon.endings:
            if names := slots.labels.values.get((word.removesuffix(ending),)):
                named.setdefault(at, names[0])
    return named


def _command_in(reader: Reader, named: dict[int, str]) -> tuple[Command | None, set[int]]:
    """The longest command and its words, which a noun may part: "what sizes do you have"."""
    words, table = reader.sentence.words, form_words(reader.slots.lexicon)
    own = {at for at, word in enumerate(words) if word in reader.slots.own_words}
    unknown = {at for at, cues in enumerate(reader.cues.of) if not cues}
    nouns = [set(), set(named), *({*named, at} for at in sorted(unknown)[:2]), own & unknown]
    best: tuple[Command | None, set[int]] = None, set()
    for left_out in nouns:
        kept = [at for at in range(len(words)) if at not in left_out]
        for (start, end), command in table.commands.find(tuple(words[at] for at in kept)):
            if end - start > len(best[1]):
                best = command, set(kept[start:end])
    if best[0] is None and named and "determiner" in reader.cues.at(min(named) - 1):
        openings = table.spans(words[: min(named) - 1], "listing")
        if openings and reader.slots.listings.get(named[min(named)]):
            best = "options", set(openings[-1].positions)
    return best


def _is_a_value(used: set[int], reader: Reader) -> bool:
    """A song may be called "Start Over"."""
    command = Span(min(used), max(used) + 1)
    return any(
        span.start <= command.start and command.end <= span.end and not (amount or words)
        for span, _, _, grade, amount, is_position, words in reader.tags.mentions
        if grade in (Grade.SURE, Grade.WEAK) and not is_position
    )


def _applies(command: Command, reader: Reader) -> bool:
    """ "Nothing" may answer "what shall I add?", and "skip it" ends a form that cannot skip."""
    focus, slots = reader.focus, reader.slots
    asked = slots.specs.get(focus.asked or "")
    if command == "none":
        return bool(asked and (focus.options or (focus.is_asking and asked.name in slots.listings)))
    if command == "skip" and "cancel" in reader.cues.said:
        return bool(asked and asked.can_be_skipped)
    return True
