"""Note what is said in each conversation, by every skill."""

import time
from concurrent.futures import Future
from typing import Any

from ovos_bus_client.message import Message

from ..context.history import MAX_LINE_LENGTH, History
from ..forms.state import FORM, is_state_key, newest_first
from ..matching.intent import plain_name
from ..memory.storage.base import Owner
from ..ovos import stack
from ..ovos.settings import Settings
from ..ovos.tap import DISPATCH, Handler
from .identity import owner_of
from .tracker import Tracker
from .transcripts import Transcripts


class Recorder:
    def __init__(self, tracker: Tracker, settings: Settings) -> None:
        self.transcripts = Transcripts(settings)
        self._tracker = tracker
        self._settings = settings

    @property
    def handlers(self) -> dict[str, Handler]:
        return {
            **dict.fromkeys(stack.UTTERANCE, self._on_utterance),
            **dict.fromkeys(stack.SPEAK, self._on_speak),
            DISPATCH: self._on_dispatch,
        }

    def recall(self, session_id: str, owner: Owner) -> dict[str, Any]:
        """What was said and where the dialog stands, if `owner` is the one who is talking."""
        now = time.time()
        with self._tracker.editing(session_id) as conversation:
            history, entries = conversation.history, conversation.readable(now)
            if history.owner != owner or history.is_over(now):
                history = History()
            return {
                "lines": history.lines,
                "intents": list(history.intents),
                "dialog": history.dialog,
                "question": history.question,
                "is_forgotten": history.is_muted,
                "form": next((name for _, name, _ in newest_first(FORM, entries)), None),
            }

    def forget(self, session_id: str, owner: Owner) -> Future[None]:
        """Drop `owner`'s history and slots everywhere. After this, the storage can be erased."""
        with self._tracker.editing(session_id) as current:
            for conversation in self._tracker.conversations:
                if conversation.history.owner == owner:
                    for key in [*filter(is_state_key, conversation.store.entries)]:
                        conversation.write(key, None, time.time())
                    conversation.history = History(owner, time.time())
                    conversation.history.is_muted = conversation is current or conversation.is_busy
        return self.transcripts.flush()

    def _on_utterance(self, message: Message) -> None:
        now = time.time()
        with self._tracker.editing(stack.session_id(message)) as conversation:
            conversation.history.is_muted = True  # and stays so if it is unclear who is talking
            owner = owner_of(message, self._settings.trusts_identity)
            if conversation.history.owner != owner or conversation.history.is_over(now):
                conversation.history = History(owner)
            conversation.history.is_muted = False
            self._add(conversation.history, "user", message.data["utterances"][0])

    def _on_speak(self, message: Message) -> None:
        text, meta = message.data["utterance"], message.data.get("meta") or {}
        owner = owner_of(message, self._settings.trusts_identity)
        with self._tracker.editing(stack.session_id(message)) as conversation:
            history = conversation.history
            is_question = message.data.get("expect_response") or text.rstrip().endswith(("?", "？"))
            conversation.is_asking = bool(is_question)
            if history.owner == owner and self._add(history, "assistant", text):
                history.dialog = str(meta["dialog"])[:256] if meta.get("dialog") else None
                history.question = text[:MAX_LINE_LENGTH] if is_question else None

    def _on_dispatch(self, message: Message) -> None:
        with self._tracker.editing(stack.session_id(message)) as conversation:
            if not conversation.history.is_muted:
                conversation.history.add_intent(plain_name(message.msg_type))

    def _add(self, history: History, role: str, text: object) -> bool:
        if history.is_muted or not isinstance(text, str) or not isinstance(history.owner, Owner):
            return False
        history.add_line(role, text, time.time())
        self.transcripts.add(history.owner, role, text[:MAX_LINE_LENGTH])
        return True
