"""An assistant for a skill's author: it traces, repeats itself exactly, and plays scripts."""

import random
from pathlib import Path
from typing import Any

from ovos_config import Configuration
from ovos_workshop.skills import OVOSSkill

from ...ovos import topics
from .assistant import TURN_SECONDS, Assistant
from .report import Outcome
from .script import parse_script, play, read_script


class Chat(Assistant):
    """What ``start_chat`` returns, and what the ``chat`` and ``test`` commands talk to."""

    def __init__(self, *skills: type[OVOSSkill] | Path | str, **options: Any) -> None:
        super().__init__(**options)
        self._turns = 0
        try:
            for skill in skills:
                self.load(skill)
        except BaseException:
            self.close()
            raise

    def start_core(self) -> None:
        """With OVOS's default lifetime."""
        Configuration()["context"] = {"timeout": 2}  # OVOS may have read the author's own already
        super().start_core()

    def say(self, utterance: str, session_id: str | None = None, **context: Any) -> Outcome:
        """The outcome has the plugin's trace, and near misses are learnt first."""
        self.get_ready()
        self.plugin.catalog.near.wait()
        self.bus.emit(topics.envelope(topics.WATCH, {"seconds": TURN_SECONDS}))
        self._turns += 1
        random.seed(self._turns)  # so that a dialog file picks the same line on every run
        turn = super().say(utterance, session_id, **context)
        self.plugin.turns.send_trace(self.plugin.turns.current(session_id or self.session_id))
        return turn

    def play(self, script: str | Path) -> None:
        """Play a conversation, given as text or as a file. Raises AssertionError where it fails."""
        __tracebackhide__ = True
        play(
            read_script(script) if isinstance(script, Path) else parse_script(script, "script"),
            self,
        )
