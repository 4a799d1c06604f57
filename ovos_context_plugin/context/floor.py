"""Who has the floor in one room, and whether the room can be asked a question at all."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from math import inf

_LONGEST_MUTE = 3600.0
"""Seconds. A knob can unmute a loudspeaker with no word on the bus."""


@dataclass(slots=True)
class Floor:
    """What the bus has told of a room's microphone and loudspeaker, and of its open questions."""

    is_asleep: bool = False
    is_mic_muted: bool = False
    muted_until: float = -inf
    is_response_awaited: bool = False
    """Whether a skill is waiting in ``get_response``."""
    waiting: frozenset[str] = frozenset()
    """The keys of the forms that wait quietly."""
    offered: frozenset[str] = frozenset()
    """The keys of the forms that may not offer themselves until they are answered."""

    @property
    def is_muted(self) -> bool:
        """Whether the loudspeaker is."""
        return time.monotonic() < self.muted_until

    @property
    def is_free(self) -> bool:
        """Whether a question that the user did not ask for could be heard and answered."""
        return not (
            self.is_asleep or self.is_mic_muted or self.is_muted or self.is_response_awaited
        )

    def mute(self, is_muted: bool) -> None:
        """The loudspeaker has been muted, or unmuted."""
        self.muted_until = time.monotonic() + _LONGEST_MUTE if is_muted else -inf

    def note_utterance(self) -> None:
        """The microphone works, whatever was last heard of it."""
        self.is_asleep = self.is_mic_muted = False

    def note_turn(
        self, forms: frozenset[str], asking: Collection[str], answered: Collection[str]
    ) -> None:
        """After a turn, all `forms` wait but those `asking`. One that was `answered` may offer."""
        self.waiting = forms.difference(asking)
        self.offered = (self.offered & forms).difference(answered)
