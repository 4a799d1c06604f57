"""Follow each room's microphone and loudspeaker, by the messages that OVOS's own services obey."""

import time
from collections.abc import Callable
from functools import partial

from ovos_bus_client.message import Message

from ..context.conversation import Conversation, Conversations
from ..forms.state import form_keys
from ..ovos import topics
from ..ovos.adapter import Listeners
from ..ovos.sessions import DEFAULT_SESSION, session_id

_LISTENER = "dinkum-listener"
"""It turns the volume down for as long as it records."""


class Devices:
    """Keeps each conversation's `Floor` and `Playback` true. A message is about its own session."""

    def __init__(self, conversations: Conversations, on_played: Callable[[str], None]) -> None:
        """`on_played` gets the name of each session whose playback has ended."""
        self._conversations, self._on_played = conversations, on_played
        self.listeners: Listeners = {
            **dict.fromkeys(topics.PLAYBACK_START, self._on_playback_start),
            **dict.fromkeys(topics.PLAYBACK_END, self._on_playback_end),
            **dict.fromkeys(topics.SLEEP, partial(self._sleep, True)),
            **dict.fromkeys(topics.AWAKE, partial(self._sleep, False)),
            topics.LISTENER_STATE: self._on_listener_state,
            "mycroft.mic.mute": partial(self._mute_mic, True),
            "mycroft.mic.unmute": partial(self._mute_mic, False),
            "mycroft.mic.mute.toggle": partial(self._mute_mic, None),
            topics.WAKE_WORD: partial(self._mute_mic, False),  # a sleeping listener reports it too
            "mycroft.volume.mute": partial(self._mute, True),
            "mycroft.volume.unmute": partial(self._mute, False),
            "mycroft.volume.mute.toggle": partial(self._mute, None),
            "mycroft.volume.increase": partial(self._mute, False),
            "mycroft.volume.set": self._on_volume,
            topics.RESPONSE_AWAITED: partial(self._await_response, True),
            topics.RESPONSE_OVER: partial(self._await_response, False),
        }

    def _on_playback_start(self, message: Message) -> None:
        with self._conversations.editing(session_id(message)) as conversation:
            conversation.playback.start()

    def _on_playback_end(self, message: Message) -> None:
        with self._conversations.editing(session_id(message)) as conversation:
            was_playing = conversation.playback.is_playing
            if conversation.playback.end():
                conversation.history.keep_fresh(time.time())
        if was_playing:  # the newer stack reports each end under two names
            self._on_played(session_id(message))

    def _sleep(self, is_asleep: bool, message: Message) -> None:
        with self._conversations.editing(session_id(message)) as conversation:
            conversation.floor.is_asleep = is_asleep
            if not is_asleep:
                return
            _let_forms_wait(conversation)
            # The naptime skill names no session, even when a satellite has asked it to sleep.
            if session_id(message) == DEFAULT_SESSION and conversation.written is None:
                for other in self._conversations:
                    other.floor.is_asleep |= other.written is not None

    def _on_listener_state(self, message: Message) -> None:
        if state := message.data.get("state") or message.data.get("mode"):
            self._sleep(state == "sleeping", message)

    def _mute_mic(self, is_muted: bool | None, message: Message) -> None:
        """None toggles."""
        with self._conversations.editing(session_id(message)) as conversation:
            floor = conversation.floor
            floor.is_mic_muted = not floor.is_mic_muted if is_muted is None else is_muted

    def _mute(self, is_muted: bool | None, message: Message) -> None:
        """None toggles."""
        with self._conversations.editing(session_id(message)) as conversation:
            floor = conversation.floor
            floor.mute(not floor.is_muted if is_muted is None else is_muted)
            if floor.is_muted:
                _let_forms_wait(conversation)

    def _on_volume(self, message: Message) -> None:
        if message.context.get("skill_id") != _LISTENER:
            self._mute(message.data["percent"] <= 0, message)

    def _await_response(self, is_awaited: bool, message: Message) -> None:
        with self._conversations.editing(session_id(message)) as conversation:
            conversation.floor.is_response_awaited = is_awaited
            if not is_awaited:
                conversation.history.asked = None


def _let_forms_wait(conversation: Conversation) -> None:
    conversation.floor.waiting = form_keys(conversation.store.entries)
