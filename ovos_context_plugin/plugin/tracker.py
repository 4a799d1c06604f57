"""Follow every conversation on the bus: its turns, and each route by which context changes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from threading import RLock
from typing import Any
from uuid import uuid4

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from .. import PLUGIN_ID
from ..context.conversation import Conversation, Conversations
from ..context.entry import Entry
from ..context.writes import Write
from ..ovos import stack, topics, views
from ..ovos.tap import Handler

_CORE_DELAY = 5.0
"""How long core may take to copy an ``add_context`` into the session, with a new lifetime."""
_MAX_RUNNING_HANDLERS = 256


class Tracker:
    def __init__(self, lifetime: float) -> None:
        self.conversations = Conversations()
        self.lifetime = lifetime
        self.id = uuid4().hex
        """Tells this load of the plugin from earlier ones."""
        self._lock = RLock()
        self._handler_views: dict[tuple[str, Any], dict[str, Entry]] = {}

    @property
    def handlers(self) -> dict[str, Handler]:
        handlers: dict[str, Handler] = dict.fromkeys(stack.UTTERANCE, self._on_utterance)
        handlers |= {stack.HANDLED: self._on_handled, topics.WRITE: self._on_write}
        if stack.HAS_SPEC:
            handlers[stack.HANDLER_START] = self._on_handler_start
            handlers[stack.HANDLER_COMPLETE] = self._on_handler_complete
        return handlers

    @contextmanager
    def editing(self, session_id: str) -> Iterator[Conversation]:
        with self._lock:
            try:
                yield self.conversations.use(session_id)
            finally:
                self.conversations.settle(session_id)

    def busy_sessions(self) -> list[str]:
        with self._lock:
            return self.conversations.busy_ids()

    def echo_horizon(self, now: float) -> float:
        """The latest expiry that core's copy of a legacy write made `now` can have."""
        return now + self.lifetime + _CORE_DELAY if self.lifetime > 0 else float("inf")

    def open_round(self, message: Message) -> dict[str, Entry]:
        """The entries that the utterance in `message` is matched against."""
        now, view = time.time(), views.read_round(message)
        with self.editing(stack.session_id(message)) as conversation:
            if conversation.unmatched:
                conversation.unmatched -= 1
                news = conversation.news_in(view)
                conversation.adopt(news, now)
                conversation.store.charge(news)
            else:  # core was handed the utterance directly
                _begin_turn(conversation, message, view)
            conversation.round_id = message.context[topics.ROUND] = uuid4().hex
            return conversation.store.in_turn(now)

    def preview_round(self, message: Message) -> dict[str, Entry]:
        """What `open_round` would give if `message` were an utterance. Nothing changes."""
        with self._lock:
            known = self.conversations.get(stack.session_id(message))
            conversation = deepcopy(known) if known else Conversation()
        _begin_turn(conversation, message, views.read_round(message))
        return conversation.store.in_turn(time.time())

    def readable(self, session_id: str) -> dict[str, Entry] | None:
        """A conversation's entries, or None if it is unknown here."""
        with self._lock:
            conversation = self.conversations.get(session_id)
            return conversation.readable(time.time()) if conversation else None

    def _on_utterance(self, message: Message) -> None:
        view = views.read(stack.carrier(message), report=True)
        session_id = stack.session_id(message)
        if session_id == stack.DEFAULT_SESSION:
            views.heal_default_session()
        elif self.conversations.get(session_id) is None:
            _advise_if_left_out(message)
        with self.editing(session_id) as conversation:
            _begin_turn(conversation, message, view)
            conversation.unmatched += 1

    def _on_handled(self, message: Message) -> None:
        session_id = stack.session_id(message)
        shown = views.read(stack.carrier(message)) if stack.is_carried(session_id) else {}
        with self.editing(session_id) as conversation:
            conversation.end_turn(shown, message.context.get(topics.ROUND))

    def _on_write(self, message: Message) -> None:
        if self.id not in (message.data.get("met") or [self.id]):
            return  # of a dialog that ended with an earlier core
        write, now = Write.from_wire(message.data), time.time()
        with self.editing(write.session_id) as conversation:
            evicted = write.apply(
                conversation, now, 0 if stack.HAS_SPEC else self.echo_horizon(now)
            )
        if evicted:
            LOG.warning(f"Session {write.session_id!r:.80} is full; evicted {evicted[:3]}")

    def _on_handler_start(self, message: Message) -> None:
        with self._lock:
            self._handler_views[_handler_id(message)] = views.read(stack.carrier(message))
            if len(self._handler_views) > _MAX_RUNNING_HANDLERS:
                del self._handler_views[next(iter(self._handler_views))]

    def _on_handler_complete(self, message: Message) -> None:
        """Take up what a handler wrote straight into its session."""
        with self._lock:
            before = self._handler_views.pop(_handler_id(message), None)
        if before is None:
            return
        session_id, after = stack.session_id(message), views.read(stack.carrier(message))
        gone = before.keys() - after.keys()
        if not stack.is_carried(session_id):
            # A broadcast can replace the default session in mid-handler, so absence proves nothing.
            gone &= views.removed_keys(stack.carrier(message))
        with self.editing(session_id) as conversation:
            changes: dict[str, Entry | None] = dict.fromkeys(gone)
            for key, entry in after.items():
                is_echo = entry.expires_at is not None and conversation.echoes.knows(key, entry)
                if before.get(key) != entry and not is_echo:
                    changes[key] = entry
            unwritten = {k: v for k, v in changes.items() if k not in conversation.written}
            conversation.adopt(unwritten, time.time())


def _advise_if_left_out(message: Message) -> None:
    pipeline = stack.carrier(message).get("pipeline")
    if isinstance(pipeline, list) and pipeline and not stack.is_enabled(list(map(str, pipeline))):
        LOG.warning(
            f"Session {stack.session_id(message)!r:.80} has no context: in that client's "
            f"mycroft.conf, add {PLUGIN_ID}-high, -medium and -low to intents.pipeline"
        )


def _begin_turn(conversation: Conversation, message: Message, view: dict[str, Entry]) -> None:
    conversation.begin_turn(view, time.time(), carried=stack.is_carried(stack.session_id(message)))


def _handler_id(message: Message) -> tuple[str, Any]:
    return stack.session_id(message), message.context.get("utterance_id")
