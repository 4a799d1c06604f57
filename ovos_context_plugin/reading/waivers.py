"""Hear "I don't mind" and "any size", and tell which slots they leave open."""

from collections.abc import Collection

from ..language.text import Span
from .clauses import Clause
from .reply import Focus
from .resolving import Resolution
from .slots import ANY, Slots
from .tagging import Tags


def waive(heard: Resolution, tags: Tags, slots: Slots, focus: Focus) -> None:
    """A waiver covers the slots named in its clause, or else the one that was asked for."""
    cues = tags.cues
    if "any" not in cues.said and "indifferent" not in cues.said:
        return
    given = {*heard.values, *heard.doubts}
    asked = [focus.asked] if focus.asked and focus.asked not in given else []
    clause_at = {at: clause for clause in tags.clauses for at in clause.positions}
    named: dict[Clause, list[str]] = {clause: [] for clause in tags.clauses}
    for span, names in tags.labels:
        named[clause_at[span.start]] += [name for name in names if name not in given]
    for span, own in cues.phrases:
        clause, waived = clause_at[span.start], list[str]()
        if "indifferent" in own:
            waived = named[clause] or asked
        elif "any" in own and span.start not in heard.explained:
            labels = [
                tags.label_at[at] for at in range(span.start, span.end + 1) if at in tags.label_at
            ]
            is_general = _is_general(span, clause, tags, heard.explained)
            waived = [*labels[0].slots] if labels else asked if is_general else []
        for name in waived:
            if slots.specs[name].allow_any and name not in given:
                heard.values[name] = ANY
                heard.explained.update(span.positions)


def _is_general(span: Span, clause: Clause, tags: Tags, explained: Collection[int]) -> bool:
    """ "Any of them will do" waives a choice; "any Thai?" and "are there any others?" do not."""
    cues = tags.cues
    nearby = range(max(clause.start, span.start - 8), min(clause.end, span.end + 8))
    if any(at in explained for at in nearby) or "alternative" in cues.at(span.end):
        return False
    before = [cues.of[at] for at in nearby if at < span.start]
    opens = all("polite" in each or "no" in each or "filler" in each for each in before)
    closes = all("idle" in each for each in before) and all(
        "polite" in cues.of[at] for at in nearby if at >= span.end
    )
    return opens or closes
