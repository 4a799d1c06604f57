"""Where the plugin's stages belong in a pipeline, and the edits to a ``mycroft.conf`` for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ... import PLUGIN_ID
from .document import Document

_HIGH, _MEDIUM, _LOW = _STAGES = tuple(f"{PLUGIN_ID}-{tier}" for tier in ("high", "medium", "low"))

BOM = "\ufeff"
"""OVOS ignores a file that starts with a byte order mark."""

_INTENTS = ("intents",)
_PIPELINE = ("intents", "pipeline")


def is_ours(stage: str) -> bool:
    """Whether `stage` names this plugin, even with a tier that does not exist."""
    return stage.startswith(PLUGIN_ID)


def without_ours(pipeline: Sequence[str]) -> list[str]:
    """The other plugins' stages, in their order."""
    return [stage for stage in pipeline if not is_ours(stage)]


def with_ours(pipeline: Sequence[str]) -> list[str]:
    """`pipeline` with each of the three stages in place. An order that works is left alone."""
    if not misplacements(pipeline):
        return list(pipeline)
    placed = without_ours(pipeline)
    for stage, (places, _) in reversed(_rules(placed).items()):
        placed.insert(places.start, stage)
    return placed


def misplacements(pipeline: Sequence[str]) -> list[str]:
    """What is wrong with the plugin's stages in `pipeline`, a sentence each."""
    ours = list(filter(is_ours, pipeline))
    faults = [f"{stage} is not a stage of the plugin." for stage in ours if stage not in _STAGES]
    for stage, (places, rule) in _rules(without_ours(pipeline)).items():
        if stage not in ours:
            faults.append(f"{stage} is missing.")
        elif ours.count(stage) > 1:
            faults.append(f"{stage} is listed more than once.")
        elif len(without_ours(pipeline[: pipeline.index(stage)])) not in places:
            faults.append(f"{stage} belongs {rule}.")
    if not faults and tuple(ours) != _STAGES:
        faults.append("The plugin's stages must run high, then medium, then low.")
    return faults


def _rules(others: Sequence[str]) -> dict[str, tuple[range, str]]:
    """For each stage, how many of `others` may run before it, and the same in words."""
    names = [set(re.split("[-_]", stage)) for stage in others]

    def after_last(fits: Callable[[set[str]], bool], start: int, end: int) -> int:
        return max((at + 1 for at in range(start, end) if fits(names[at])), default=start)

    after_stop = int(bool(names) and {"stop", "high"} <= names[0])
    high = after_last(lambda name: "converse" in name, after_stop, len(names))
    end = next((at for at in range(high, len(names)) if _is_late_fallback(names[at])), len(names))
    medium = after_last(lambda name: "high" in name and not name & {"stop", "fallback"}, high, end)
    low = after_last(lambda name: "medium" in name, medium, end)
    in_time = "and before the medium and low fallbacks"
    return {
        _HIGH: (range(high, high + 1), f"right after {others[high - 1]}" if high else "first"),
        _MEDIUM: (range(medium, end + 1), f"after the engines' high stages {in_time}"),
        _LOW: (range(low, end + 1), f"after the other medium stages {in_time}"),
    }


def _is_late_fallback(name: set[str]) -> bool:
    return "fallback" in name and "high" not in name


def settings_in(text: str) -> dict[str, Any]:
    """A blank file has none. Raises ValueError unless `text` is one JSON object."""
    document = Document(text.removeprefix(BOM))
    settings = {} if document.is_blank else document.value
    if not isinstance(settings, dict):
        raise ValueError("the settings must be one JSON object, in { and }")
    return settings


def pipeline_in(settings: Mapping[str, Any]) -> list[str] | None:
    """None if `settings` set no pipeline. Raises ValueError for a malformed one."""
    intents = settings.get("intents", {})
    if not isinstance(intents, dict):
        raise ValueError('"intents" must be a JSON object, in { and }')
    if "pipeline" not in intents:
        return None
    pipeline = intents["pipeline"]
    is_names = isinstance(pipeline, list) and all(isinstance(stage, str) for stage in pipeline)
    if not (pipeline and is_names):
        raise ValueError("intents.pipeline must be a list of one or more stage names")
    return list(pipeline)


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
    had_own_pipeline = pipeline_in(original) is not None
    if had_own_pipeline or pipeline_in(settings) != pipeline_in(settings_in(after)):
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
