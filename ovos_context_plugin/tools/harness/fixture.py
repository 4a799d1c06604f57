"""The ``start_chat`` fixture. pytest loads this in every run, so it imports no OVOS until used."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ... import channel
from .scratch import scratch_environment

if TYPE_CHECKING:
    from ovos_workshop.skills import OVOSSkill

    from .chat import Chat


@pytest.fixture
def start_chat(
    tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Callable[..., "Chat"]]:
    """Start an assistant with these skills (folders or classes), and with an empty memory."""
    if unfit := channel.unfit_for_assistant():
        pytest.fail(str(unfit), pytrace=False)
    running = ExitStack()

    def start(*skills: "type[OVOSSkill] | Path | str", **options: Any) -> "Chat":
        running.close()  # OVOS allows one at a time
        for name, value in scratch_environment(tmp_path_factory.mktemp("ovos"), {}).items():
            monkeypatch.setenv(name, value)
        if skills:  # Training is most of a start, and the same skills need it only once.
            name = sha256(repr(skills).encode()).hexdigest()[:16]
            options.setdefault("intent_cache", tmp_path_factory.getbasetemp() / f"intents-{name}")
        from .chat import Chat  # noqa: PLC0415

        return running.enter_context(Chat(*skills, **options))

    with running:
        yield start
