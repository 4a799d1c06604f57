"""Terms, and the tags that a number has by its size and by how it is written."""

import re
from typing import Any, NamedTuple

MAX_DIGITS = 15

Tags = dict[str, Any]


class Term(NamedTuple):
    """A word, a part of one or a fixed phrase, with the value that it has for each of its tags."""

    text: str
    tags: Tags
    shape: frozenset[str]


def term(text: str, tags: Tags) -> Term:
    """A term with these tags."""
    return Term(text, tags, frozenset(tags))


def whole_tags(number: int, digits: str = "") -> Tags:
    """All that a whole number could be. `digits` is how it was written, unless in words."""
    padded = digits.startswith("0") and len(digits) > 1
    two_figures = len(digits or str(number)) == 2
    could_be = {
        "whole": True,
        "written": bool(digits),
        "digit": number < 10 and not padded,
        "zero": digits == "0",
        "one": number == 1,
        "tens": not digits and number in range(20, 100, 10),
        "pair": two_figures,
        "group": 0 < len(digits) < 4 and not padded,
        "triple": len(digits) == 3,
        "minute": two_figures and number < 60,
        "any_minute": 0 < number < 60,
        "odd_minute": 0 < number < 10 and number != 5 and not padded,
        "round_minute": number in (5, 10, 20, 25),
        "plain_minute": two_figures and (padded or number == 15 or 24 < number < 60),
        "day": 0 < number < 32 and len(digits) < 3,
        "no_day": 31 < number < 100,
        "month_number": 0 < number < 13 and len(digits) < 3,
        "century": not digits and 15 < number < 21,
        "year": 1500 < number < 2200,
    }
    tags: Tags = {tag: number for tag, fits in could_be.items() if fits}
    tags["figures"] = digits or str(number)
    if number < 25 and len(digits) < 3:
        tags["hour"] = (number, 0, padded)
    if 12 < number < 24 and len(digits) < 3:
        tags["late_hour"] = tags["hour"]
    if len(digits) in (3, 4) and number < 2400 and number % 100 < 60:
        tags["compact"] = (number // 100, number % 100 * 60, padded)
    if re.fullmatch("(19|20)..(0[1-9]|1[0-2])[0-3].", digits):
        tags["stamp"] = (number // 10_000, number // 100 % 100, number % 100)
    return tags


def ordinal_tags(number: int) -> Tags:
    """All that an ordinal could be. A fourth is no share, as "um quarto" is also a room."""
    could_be = {"ordinal": True, "nth": 0 < number < 32, "share": number == 3 or number > 4}
    return {tag: number for tag, fits in could_be.items() if fits}


def digit_tags(text: str, decimal_mark: str) -> Tags:
    """All that "12", "1,200.5", "6:30" or "6.45" could be."""
    if sum(map(str.isdigit, text)) > MAX_DIGITS:
        return {"unreadable": None}
    if text.isdigit():
        return whole_tags(int(text), text)
    tags: Tags = {}
    if found := re.fullmatch(r"(\d\d?)([:.])([0-5]\d)(?::([0-5]\d))?", text):
        dial = (int(found[1]), int(found[3]) * 60 + int(found[4] or 0), text[0] == "0")
        tags = {"digital" if found[2] == ":" else "dotted_time": dial} if dial[0] < 25 else {}
    if found := re.fullmatch(r"(0?[1-9]|[12]\d|3[01])\.(0?[1-9]|[12]\d|3[01])", text):
        tags["dotted_date"] = (int(found[1]), int(found[2]))
    if (number := _decimal(text, decimal_mark)) is not None:
        tags["decimal"] = number
    if decimal_mark == "." and re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", text):
        # Nobody says the last zero of a decimal, so "2.460" may have the wrong mark.
        tags["either_mark"] = (number, int(text.replace(".", "")))
    if re.fullmatch(r"\d{3}[.,]\d+", text):
        tags["triple"] = number
    return tags or {"bad_time" if ":" in text else "unreadable": None}


def _decimal(text: str, mark: str) -> float | None:
    """A mark that cannot be what the language uses it for is taken for the other one."""
    other = "." if mark == "," else ","
    for point, group in ((mark, other), (other, mark)):
        grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
        if re.fullmatch(rf"(?:{grouped}|\d+)(?:[{point}]\d+)?", text):
            return float(text.replace(group, "").replace(point, "."))
    return None
