"""Keep outside text from being read as SSML.

OVOS takes any ``<...>`` for a tag, and decodes no entity for an engine without SSML. So text is
given characters that sound the same in every engine, and entities are used only inside a tag.
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping

_TAG = re.compile("<[^<>]*>?")


class Rendered(str):
    """Speech in which all the markup is the author's."""

    __slots__ = ()


def as_words(text: str) -> str:
    """`text` with nothing that could open a tag."""
    return text.replace("<", "‹").replace(">", "›") if "<" in text else text


def joined(own: list[str], values: list[str], word_for_and: str | None) -> Rendered:
    """An author's line, with one of `values` between each two of its `own` parts."""
    has_markup, text = any("<" in each for each in own), own[0]
    ampersand = f" {word_for_and} " if word_for_and else "&amp;"
    for value, following in zip(values, own[1:], strict=True):
        if not value and not following[:1].isalnum():  # "Hello {name}." is "Hello."
            text = text.rstrip(" ")
        if isinstance(value, Rendered):
            text += value
        elif has_markup and text.rfind("<") > text.rfind(">"):
            text += html.escape(value)
        else:
            text += ampersand.join(as_words(value).split("&")) if has_markup else as_words(value)
        text += following
    return Rendered(text.strip())


def tags_in(value: object) -> Iterator[str]:
    """What looks like a tag, or the start of one, in any text within a JSON value."""
    if isinstance(value, str):
        yield from _TAG.findall(value)
    elif isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from tags_in(each)


def without_tags(speech: str, tags: Iterable[str]) -> str:
    """`speech` with each of these tags made into words, in any letter case."""
    known = {tag.lower() for tag in tags}
    openings = tuple(tag for tag in known if not tag.endswith(">"))

    def spoken(tag: re.Match[str]) -> str:
        is_theirs = tag[0].lower() in known or tag[0].lower().startswith(openings)
        return as_words(tag[0]) if is_theirs else tag[0]

    return _TAG.sub(spoken, speech)
