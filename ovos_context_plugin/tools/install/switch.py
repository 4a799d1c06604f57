"""Turning the plugin on in the user's ``mycroft.conf``, and off again."""

import json
from typing import NamedTuple

from . import edits, files, layers
from .layers import USER_FILE

_RECORD = USER_FILE.with_name(f"{USER_FILE.name}.undo")
_RESTART = "Restart OVOS to apply the change."
_ALREADY_ENABLED = "The plugin is already enabled. Nothing changed."


class _Change(NamedTuple):
    """The file's text around the last `enable`. None stands for no file."""

    before: str | None
    after: str


def enable() -> list[str]:
    """Put the stages in place. Return what to tell the user."""
    if obstacle := layers.obstacle():
        return _leave_alone(obstacle)
    with files.naming(USER_FILE):
        before = files.read(USER_FILE)
        text = before or ""
        pipeline = edits.pipeline_in(edits.settings_in(text))
    pipeline = pipeline or layers.pipeline_in_force()
    after = edits.enabled(text, pipeline)
    if after == text:
        return [_ALREADY_ENABLED]
    record = json.dumps(_Change(before, after)._asdict())
    with files.drafted(_RECORD, record, new_mode=0o600):  # The settings may hold passwords.
        files.write(USER_FILE, after)
    report = [f"Enabled the plugin in {USER_FILE}:"]
    report += [
        f"{'+' if edits.is_ours(stage) else ' '} {stage}" for stage in edits.with_ours(pipeline)
    ]
    if text.startswith(edits.BOM):
        report.append("Removed a byte order mark, which made OVOS ignore every setting there.")
    return [*report, _RESTART]


def undo() -> list[str]:
    """Take back the last `enable`, or else remove the stages. Return what to tell the user."""
    change = _last_change()
    with files.naming(USER_FILE):
        text = files.read(USER_FILE) or ""
        if change and text == change.after:
            report = _restore(change.before)
        else:
            report = _remove_stages(text, change)
    _RECORD.unlink(missing_ok=True)
    return report


def _leave_alone(obstacle: str) -> list[str]:
    pipeline = layers.pipeline_in_force()
    if not edits.misplacements(pipeline):
        return [_ALREADY_ENABLED]
    wanted = json.dumps(edits.with_ours(pipeline), indent=2)
    raise ValueError(f"{obstacle} Set intents.pipeline in that file to:\n{wanted}")


def _last_change() -> _Change | None:
    try:
        return _Change(**json.loads(_RECORD.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return None  # The stages can be removed without it.


def _restore(before: str | None) -> list[str]:
    if before is None:
        USER_FILE.resolve().unlink()
        return [f"Removed {USER_FILE}, which held nothing but the pipeline.", _RESTART]
    files.write(USER_FILE, before)
    return [f"Restored {USER_FILE} to what it was before the last enable.", _RESTART]


def _remove_stages(text: str, change: _Change | None) -> list[str]:
    pipeline = edits.pipeline_in(edits.settings_in(text)) or []
    if not any(map(edits.is_ours, pipeline)):
        return [f"{USER_FILE} lists none of the plugin's stages. Nothing changed."]
    kept = edits.undone(text, change.before or "", change.after) if change else edits.disabled(text)
    files.write(USER_FILE, kept)
    return [f"Removed the plugin's stages from {USER_FILE}, and kept your edits.", _RESTART]
