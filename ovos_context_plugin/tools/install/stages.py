"""Where the plugin's three stages belong in a pipeline, in old or new stage names."""

import re
from collections.abc import Callable, Sequence

from ... import PLUGIN_ID

HIGH, MEDIUM, LOW = STAGES = tuple(f"{PLUGIN_ID}-{tier}" for tier in ("high", "medium", "low"))


def is_ours(stage: str) -> bool:
    return stage.startswith(PLUGIN_ID)


def without_ours(pipeline: Sequence[str]) -> list[str]:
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
    faults = [f"{stage} is not a stage of the plugin." for stage in ours if stage not in STAGES]
    for stage, (places, rule) in _rules(without_ours(pipeline)).items():
        if stage not in ours:
            faults.append(f"{stage} is missing.")
        elif ours.count(stage) > 1:
            faults.append(f"{stage} is listed more than once.")
        elif len(without_ours(pipeline[: pipeline.index(stage)])) not in places:
            faults.append(f"{stage} belongs {rule}.")
    if not faults and tuple(ours) != STAGES:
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
        HIGH: (range(high, high + 1), f"right after {others[high - 1]}" if high else "first"),
        MEDIUM: (range(medium, end + 1), f"after the engines' high stages {in_time}"),
        LOW: (range(low, end + 1), f"after the other medium stages {in_time}"),
    }


def _is_late_fallback(name: set[str]) -> bool:
    return "fallback" in name and "high" not in name
