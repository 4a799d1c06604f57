"""Enabling and disabling the plugin, as changes to the text of a ``mycroft.conf``."""

from collections.abc import Mapping, Sequence
from typing import Any

from .document import Document
from .stages import is_ours, with_ours

BOM = "\ufeff"
"""OVOS ignores a file that starts with a byte order mark."""

_INTENTS = ("intents",)
_PIPELINE = ("intents", "pipeline")


def settings_in(text: str) -> dict[str, Any]:
    document = Document(text.removeprefix(BOM))
    settings = {} if document.is_blank else document.value
    if not isinstance(settings, dict):
        raise ValueError("the settings must be one JSON object, in { and }")
    return settings


def pipeline_in(settings: Mapping[str, Any]) -> list[str] | None:
    intents = settings.get("intents", {})
    if not isinstance(intents, dict):
        raise ValueError('"intents" must be a JSON object, in { and }')
    if "pipeline" not in intents:
        return None
    pipeline = intents["pipeline"]
    if not (pipeline and isinstance(pipeline, list) and all(isinstance(s, str) for s in pipeline)):
        raise ValueError("intents.pipeline must be a list of one or more stage names")
    return pipeline


def enabled(text: str, inherited: Sequence[str]) -> str:
    """`text` with the stages in place, in its own pipeline or else in a copy of `inherited`."""
    settings, document = settings_in(text), Document(text.removeprefix(BOM))
    if pipeline := pipeline_in(settings):
        return _rearranged(document, pipeline).text
    pipeline = with_ours(inherited)
    if pipeline == list(inherited):
        return document.text
    if "intents" in settings:
        return document.with_member(_INTENTS, "pipeline", pipeline).text
    return _with_object(document).with_member((), "intents", {"pipeline": pipeline}).text


def disabled(text: str) -> str:
    """`text` without the plugin's stages."""
    pipeline = pipeline_in(settings_in(text)) or []
    return _without_stages(Document(text.removeprefix(BOM)), pipeline).text


def undone(text: str, before: str, after: str) -> str:
    """Take back the change from `before` to `after`, keeping what `text` has gained since."""
    original, settings = settings_in(before), settings_in(text)
    if pipeline_in(original) or pipeline_in(settings) != pipeline_in(settings_in(after)):
        return disabled(text)
    # The copied pipeline goes too, so that the file follows OVOS's default again.
    document = Document(disabled(text))
    if "intents" not in original and list(settings.get("intents", ())) == ["pipeline"]:
        document = document.without_member((), "intents")
    if "pipeline" in document.value.get("intents", ()):
        document = document.without_member(_INTENTS, "pipeline")
    return document.text


def _rearranged(document: Document, pipeline: list[str]) -> Document:
    wanted = with_ours(pipeline)
    if wanted == pipeline:
        return document
    document = _without_stages(document, pipeline)
    for index, stage in enumerate(wanted):
        if is_ours(stage):
            document = document.with_element(_PIPELINE, index, stage)
    return document


def _without_stages(document: Document, pipeline: list[str]) -> Document:
    for index in reversed(range(len(pipeline))):
        if is_ours(pipeline[index]):
            document = document.without_element(_PIPELINE, index)
    return document


def _with_object(document: Document) -> Document:
    """A file of nothing but comments gets an empty object below them."""
    if not document.is_blank:
        return document
    is_mid_line = document.text and not document.text.endswith(("\n", "\r"))
    line_end = document.newline if is_mid_line else ""
    return Document(f"{document.text}{line_end}{{}}{document.newline}")
