"""Read a list of free texts: divide it, and hear what is added to it or taken out."""

from collections.abc import Collection
from itertools import pairwise

from ..language.form_words import form_words
from ..language.lexicon import BEFORE_A_NOUN, Cues, any_of
from ..language.text import Span, phrases, stretches
from .many import Enumeration, Enumerator, Item
from .reply import Focus
from .slots import Slots
from .tagging import Tags

_LEADING = BEFORE_A_NOUN | any_of("link")
_DENYING = any_of("no", "negation", "exclusion")
_IN_A_LIST = any_of("and", "article", "determiner")


def split_texts(room: Span, cues: Cues, slots: Slots) -> list[str]:
    """The things in "I need milk, eggs and bread too"."""
    table, words = form_words(slots.lexicon), cues.sentence.words
    framing = table.positions(words, "adding") | cues.positions("wish", "courtesy", "filler")
    start, end = room
    while start < end - 1 and start in framing:
        start += 1
    while end - 1 > start and end - 1 in framing:
        end -= 1
    texts = []
    for run in stretches(at for at in range(start, end) if "and" not in cues.of[at]):
        cuts = [run.start, *(at for at in run.positions[1:] if at in cues.sentence.marks), run.end]
        texts += [cues.sentence.as_said(Span(*each)) for each in pairwise(cuts)]
    return list(dict.fromkeys(texts))


def edit_of_texts(
    name: str, unknown: Collection[int], tags: Tags, slots: Slots, focus: Focus
) -> Enumeration | None:
    """What "add butter", "no eggs" or "just bread" does to the texts that the form holds."""
    cues = tags.cues
    if not cues.said.isdisjoint(("question", "inquiry")):
        return None
    held = phrases(each for each in focus.filled[name] if isinstance(each, str))
    items = [
        Item(span, (text,), is_rejected=_is_denied(span, cues))
        for span, text in held.find(cues.sentence.words)
    ]
    enumerator = Enumerator(name, items, tags, slots, focus)
    gone = [items[at] for at in sorted(enumerator.removed())]
    adding = enumerator.said("adding")
    used = enumerator.result.explained.union(adding, *(item.span.positions for item in gone))
    new = sorted(set(unknown) - used - cues.positions("exclusion"))
    edit = Enumeration(removed=[item.options[0] for item in gone], adds=True)
    if not new:
        return edit if gone else None
    text, opening = Span(new[0], new[-1] + 1), cues.of[: new[0]]
    is_swap = bool(gone) and (
        bool(enumerator.said("swapping") or enumerator.said("instead")) or "correction" in cues.said
    )
    is_added = adding or any("and" in each for each in opening)
    if any("only" in each for each in opening) and all(opening) and not (is_added or gone):
        edit.adds = False
    elif not (is_swap or is_added) or "pronoun" in cues.at(text.start - 1):  # "and put that down"
        return edit if gone else None
    texts = [each for each in split_texts(text, cues, slots) if each not in edit.removed]
    is_plain = all(not own or own & _IN_A_LIST for own in cues.of[text.start : text.end])
    edit.items = [*texts] if is_plain or not texts else [[texts]]
    return edit


def _is_denied(span: Span, cues: Cues) -> bool:
    start = span.start - bool(cues.at(span.start - 1) & _LEADING)
    lead = cues.at(start - 1) | (cues.at(start - 2) if "wish" in cues.at(start - 1) else set())
    is_after_a_pause = start in cues.sentence.marks
    return bool(lead & _DENYING or "exclusion" in cues.at(start)) and not is_after_a_pause
