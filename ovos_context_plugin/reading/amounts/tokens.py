"""Turn a sentence into tokens: one for each word, mark, fixed phrase or whole number."""

from collections.abc import Iterator
from typing import NamedTuple

from ...language.text import Sentence, Span
from .vocabulary import MAX_DIGITS, Tags, Term, Vocabulary, ordinal_tags, term, whole_tags

Token = tuple[Term, int, int]
"""A term, and where its words start and end in the sentence."""

_NUMERAL = frozenset({"whole", "scale", "ordinal", "article"})
_GOES_ON = _NUMERAL | {"and", "comma", "dash", "oh", "ordinal_ending", "fraction_ending"}
_FRACTIONS = frozenset({"half", "quarter", "denominator"})
_UNITS = frozenset({"seconds", "minutes", "hours", "days", "nights", "weeks", "months", "years"})
_CLOCK_WORDS = frozenset({"meridiem", "oclock"})
_CLAIMING = _UNITS | _CLOCK_WORDS


class _Part(NamedTuple):
    """The "three hundred" or the "twenty" of a longer number."""

    value: int
    room: int
    """Only something smaller than this can be added."""
    end: int


def tokenise(sentence: Sentence, vocabulary: Vocabulary) -> list[Token]:
    """The sentence's tokens. The last one is always a stop."""
    tokens = _join_phrases(list(_pieces(sentence, vocabulary)), vocabulary)
    tokens.append((vocabulary.terms[(".",)], len(sentence.words), len(sentence.words)))
    terms = [token[0] for token in tokens]
    joined, at = [], 0
    while at < len(tokens) - 1:
        found, end = terms[at], at + 1
        if not (found.shape.isdisjoint(_NUMERAL) or terms[end].shape.isdisjoint(_GOES_ON)):
            found, end = _digits(terms, at) or _number(terms, at)
        elif "scale" in found.shape:
            found, end = _number(terms, at)
        if not terms[end].shape.isdisjoint(_CLAIMING):
            found = _counting(found, terms[end])
        elif not found.shape and "of" in terms[end].shape and _is_share(terms, at):
            found = term(found.text, {"unknown_share": None})
        joined.append((found, tokens[at][1], tokens[end - 1][2]))
        at = end
    return [*joined, tokens[-1]]


def _pieces(sentence: Sentence, vocabulary: Vocabulary) -> Iterator[Token]:
    marks = sentence.marks
    for at, word in enumerate(sentence.words):
        mark = marks.get(at, "").strip("'’\"")
        if mark == "." and _starts_with_point(sentence, at):
            word = f"0.{word}"
        elif mark:
            yield from [(vocabulary.terms[("," if c == "," else ".",)], at, at) for c in mark[:2]]
        for piece in vocabulary.split(word):
            yield piece, at, at + 1


def _starts_with_point(sentence: Sentence, at: int) -> bool:
    """Whether the dot before this word is that of ".5"."""
    word = sentence.words[at]
    return word.isdigit() and (
        not at or sentence.as_said(Span(at - 1, at + 1)).endswith(f" .{word}")
    )


def _join_phrases(pieces: list[Token], vocabulary: Vocabulary) -> list[Token]:
    tokens, at = [], 0
    while at < len(pieces):
        token, end = pieces[at], at + 1
        words: tuple[str, ...] = (token[0].text,)
        while words in vocabulary.openings and at + len(words) < len(pieces):
            following = pieces[at + len(words)]
            words += (following[0].text,)
            if words in vocabulary.terms:
                token, end = (vocabulary.terms[words], token[1], following[2]), at + len(words)
        tokens.append(token)
        at = end
    return tokens


def _counting(number: Term, following: Term) -> Term:
    """The 5 of "5 pm" is no day, and that of "5 nights" is no hour either."""
    lost = {"day", "year", "pair"}
    if following.shape.isdisjoint(_CLOCK_WORDS):
        lost |= {"hour", "compact", "dotted_time", "dotted_date", "minute"}
    return Term(number.text, number.tags, number.shape - lost)


def _is_share(terms: list[Term], at: int) -> bool:
    """Whether an unknown word stands where "quarters" does in "three quarters of an hour"."""
    is_counted = at > 0 and "digit" in terms[at - 1].shape
    return is_counted and "article" in terms[at + 2].shape and bool(terms[at + 3].shape & _UNITS)


def _digits(terms: list[Term], start: int) -> tuple[Term, int] | None:
    """Three or more digits said one by one: "two oh five", "2-0-5"."""
    digits, at, end = "", start, start
    while "digit" in terms[at].shape or (digits and "oh" in terms[at].shape):
        digits, end = digits + str(terms[at].tags.get("digit", 0)), at + 1
        at = end + ("dash" in terms[end].shape)
    if len(digits) < 3:
        return None
    tags = whole_tags(int(digits), digits) if len(digits) <= MAX_DIGITS else {"unreadable": None}
    return term(digits, tags), end


def _number(terms: list[Term], start: int) -> tuple[Term, int]:
    """The longest whole number or ordinal that starts here."""
    parts = _parts(terms, start + ("article" in terms[start].shape))
    if not parts or ("article" in terms[start].shape and "scale" not in terms[start + 1].shape):
        return terms[start], start + 1
    number, end = sum(part.value for part in parts), parts[-1].end
    last, following = terms[end - 1].tags, terms[end].tags
    tags: Tags = {"denominator": number} if "fraction_ending" in following else {}
    tags |= ordinal_tags(number) if "ordinal_ending" in following else {}
    if tags:
        return term("", tags), end + 1
    if end == start + 1 and "scale" not in last:
        return terms[start], end
    tags = ordinal_tags(number) if "ordinal" in last else whole_tags(number)
    if last.get("scale", 0) >= 1000:
        tags["scaled"] = (number // last["scale"], last["scale"])
    return term("", tags), end


def _parts(terms: list[Term], at: int) -> list[_Part]:
    parts: list[_Part] = []
    while found := _part(terms, at, parts):
        kept, part = found
        if kept and not 0 < part.value < kept[-1].room:
            return kept  # "one hundred and two hundred" is two numbers
        parts, at = [*kept, part], part.end
        if "ordinal" in terms[at - 1].shape and "ordinal" not in terms[at].shape:
            break
        at += _is_joint(terms, at, part.room)
    return parts


def _part(terms: list[Term], at: int, parts: list[_Part]) -> tuple[list[_Part], _Part] | None:
    """The part that is said here, after the earlier parts that it does not multiply."""
    tags = terms[at].tags
    if scale := tags.get("scale"):
        is_added = parts and parts[-1].end < at  # after an "and"
        kept = parts if is_added else [part for part in parts if part.room >= scale]
        times = sum(part.value for part in parts[len(kept) :]) if len(kept) < len(parts) else 1
        return kept, _Part(times * scale, scale, at + 1)
    value = tags.get("whole", tags.get("ordinal"))
    if value is None or ("written" in tags and parts and parts[-1].room < 100):
        return None
    if "written" in tags:
        return parts, _Part(value, 10 if _is_half_written(terms, at) else 0, at + 1)
    if 0 < value < 10 and "units_first" in terms[at + 1].shape and "tens" in terms[at + 2].shape:
        return parts, _Part(value + terms[at + 2].tags["tens"], 0, at + 3)
    room = 100 if value % 100 == 0 else 10 if value % 10 == 0 else 0
    return parts, _Part(value, room if value > 10 or "ordinal" in tags else 0, at + 1)


def _is_half_written(terms: list[Term], at: int) -> bool:
    """Whether these are the digits of "the 20 first of May", and not of "20 first class seats"."""
    following = terms[at + 1].shape
    is_day = terms[at].text in ("20", "30") and "ordinal" in following and not following & _UNITS
    return is_day and not terms[at + 2].shape.isdisjoint(("stop", "of"))


def _is_joint(terms: list[Term], at: int, room: int) -> bool:
    """Whether a number can go on after this "and" or comma. In "and two thirds" it does not."""
    joints = {10: ("tens_first", "dash"), 100: ("and",)}.get(room, ("and", "comma"))
    if not room or terms[at].shape.isdisjoint(joints):
        return False
    return all(each.shape.isdisjoint(_FRACTIONS) for each in terms[at + 2 : at + 3])
