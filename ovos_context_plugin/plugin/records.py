"""What was said in each conversation: its history in memory, and its transcript on disk."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, Full, Queue
from threading import Thread
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from ..context.conversation import Conversation, Conversations
from ..context.copies import View
from ..context.history import MAX_LINE_LENGTH, History, Request
from ..forms.state import FORM, form_keys, newest_first
from ..language.lexicon import lexicon
from ..language.text import Sentence
from ..memory.storage.base import Line, Owner
from ..ovos import topics
from ..ovos.owners import owner_of
from ..ovos.sessions import lang_of
from ..ovos.settings import Settings
from .turn import Turn

LOG_NAME = "transcript"

_LONGEST_REQUEST = 200
_LAST_WORD_SECONDS = 5
"""For a line that a skill speaks after its handler has returned."""
_BACKLOG = 1000
_FIRST_PURGE_SECONDS = 60
_PURGE_SECONDS = 3600


class Records:
    """Notes what every skill says, and tells it only to the person who was talking."""

    def __init__(self, conversations: Conversations, settings: Settings) -> None:
        self.transcripts = Transcripts(settings)
        self.hub = settings.hub
        self._follow_up_seconds = settings.dialog_lifetime
        self._conversations, self._is_trusted = conversations, settings.trusts_identity

    def owner_of(self, message: Message) -> Owner:
        """Whose memory `message` may use."""
        return owner_of(message, self._is_trusted, self.hub)

    def add_utterance(self, turn: Turn, message: Message, conversation: Conversation) -> None:
        """Another speaker, or a long silence, begins a new history."""
        owner = self._owner(message)
        if conversation.playback.is_holding:
            conversation.history.keep_fresh(time.time())
        if conversation.speakers and conversation.speakers[-1] != owner:
            # Nobody is told another person's question.
            conversation.history.asked = None
            conversation.floor.offered = form_keys(conversation.store.entries)
        if owner and (
            conversation.history.owner != owner or conversation.history.is_over(time.time())
        ):
            conversation.history = History(owner)
        conversation.history.is_muted = owner is None
        conversation.note_speaker(owner)
        if owner and time.time() - conversation.history.at <= self._follow_up_seconds:
            turn.follows, turn.is_recent = conversation.history.request, True
        # An answer to get_response is part of the request, unless it calls that off.
        is_answer = conversation.floor.is_response_awaited and not _cancels(turn, message)
        conversation.history.request = turn.follows if is_answer else None
        self._add(conversation.history, "user", turn.utterance)

    def add_intent(self, turn: Turn, dispatch: Message, conversation: Conversation) -> None:
        """Note the intent that the turn dispatched."""
        if turn.intent and not conversation.history.is_muted:
            conversation.history.add_intent(turn.intent)
            if not turn.is_over:
                conversation.history.request = _request_in(turn.intent, turn, dispatch)

    def add_speech(self, turn: Turn, message: Message, conversation: Conversation) -> bool:
        """Note the line that the turn has just spoken. False if it is no part of this history."""
        history, text = conversation.history, turn.speech[-1]
        is_late = turn.is_over and time.time() - history.at > _LAST_WORD_SECONDS
        if is_late and topics.OURS not in message.data:
            history.request = None  # after an announcement, "again" does not mean the request
        if history.owner != self._owner(message) or not self._add(history, "assistant", text):
            return False
        dialog = (message.data.get("meta") or {}).get("dialog")
        history.dialog = str(dialog)[:256] if dialog else None
        history.question = text[:MAX_LINE_LENGTH] if turn.is_asking else None
        return True

    def recall(self, session_id: str, owner: Owner) -> dict[str, Any]:
        """What was said and where the dialog stands, if `owner` is the one who is talking."""
        now = time.time()
        with self._conversations.editing(session_id) as conversation:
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

    def forget(self, session_id: str, owner: Owner, shown: View) -> Future[None]:
        """Empty this conversation, whose handler was `shown` a copy, and any other of `owner`'s.

        After this, the storage can be erased.
        """
        now = time.time()
        with self._conversations.editing(session_id) as current:
            current.forget(now, shown)
            for conversation in self._conversations:
                if conversation is not current and owner in conversation.speakers:
                    conversation.keep_time()
                    conversation.forget(now, {})
                if conversation.history.owner == owner:
                    conversation.history = History(owner, now)
                    is_in_turn = conversation is current or conversation.written is not None
                    conversation.history.is_muted = is_in_turn
        return self.transcripts.flush()

    def _owner(self, message: Message) -> Owner | None:
        try:
            return self.owner_of(message)
        except ValueError as error:
            LOG.warning(f"Nothing is recorded for this speaker: {error}")
            return None

    def _add(self, history: History, role: str, text: str) -> bool:
        if history.is_muted or not text or not isinstance(history.owner, Owner):
            return False
        history.add_line(role, text, time.time())
        self.transcripts.add(history.owner, role, text[:MAX_LINE_LENGTH])
        return True


def _request_in(intent: str, turn: Turn, dispatch: Message) -> Request | None:
    """Of the transcripts, the one that matched, since some engines drop its capitals."""
    said = [each for each in dispatch.data.get("utterances") or () if isinstance(each, str)]
    matched = str(dispatch.data["utterance"]).lower()
    sentence = next((each for each in said if each.lower() == matched), said[0] if said else "")
    if not 0 < len(sentence) <= _LONGEST_REQUEST:
        return None
    slots = {**dispatch.data, **(turn.winner.slots if turn.winner else {})}
    texts = {k: v for k, v in slots.items() if isinstance(v, str) and len(v) < len(sentence)}
    return Request(intent, sentence, texts)


def _cancels(turn: Turn, utterance: Message) -> bool:
    sentence = Sentence(turn.utterance[:_LONGEST_REQUEST])
    return "cancel" in lexicon(lang_of(utterance)).cues(sentence).said


class Transcripts:
    """Kept where the owner has turned them on, and deleted when their time is up.

    The storage may be slow or down, so a thread of its own does the writing, in order.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._jobs: Queue[Callable[[], None] | None] = Queue(_BACKLOG)
        self._last_fault = ""
        Thread(target=self._work, name="context transcripts", daemon=True).start()

    def add(self, owner: Owner, role: str, text: str) -> None:
        """Queue one line, if transcripts are on."""
        if days := self._settings.transcript_days:
            now = time.time()
            line = Line(role, text, now, now + days * 86_400)
            self._submit(lambda: self._settings.storage.append(owner, LOG_NAME, [line]))

    def flush(self) -> Future[None]:
        """Done once every line so far has been written or given up on."""
        done: Future[None] = Future()
        self._submit(lambda: done.set_result(None))
        return done

    def close(self) -> None:
        """End the thread once it has written what is queued."""
        self._submit(None)

    def _submit(self, job: Callable[[], None] | None) -> None:
        try:
            self._jobs.put_nowait(job)
        except Full:
            self._report("the storage is too slow")

    def _work(self) -> None:
        purge_at = time.monotonic() + _FIRST_PURGE_SECONDS
        while True:
            if time.monotonic() >= purge_at:
                purge_at = time.monotonic() + _PURGE_SECONDS
                self._run(lambda: self._settings.storage.purge())
            try:
                job = self._jobs.get(timeout=max(0, purge_at - time.monotonic()))
            except Empty:
                continue
            if job is None:
                return
            self._run(job)

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except (RuntimeError, ValueError) as error:
            self._report(str(error))

    def _report(self, fault: str) -> None:
        if fault != self._last_fault:
            self._last_fault = fault
            LOG.error(f"Transcripts are not being kept up: {fault}")
