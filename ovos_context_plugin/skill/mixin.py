"""The mixin: every method that a skill's author calls, or that ovos-workshop calls for them."""

import time
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from ovos_bus_client.message import Message
from ovos_utils.events import get_handler_name
from ovos_workshop.skills import OVOSSkill

from ..context.gates import GateSpec
from ..context.keys import Visibility, stored_key
from ..context.writes import Change
from ..language.markup import Rendered, without_tags
from ..memory.references import reference, target
from ..memory.storage.base import to_json
from ..ovos import topics
from ..ovos.adapter import Bus, StockMethods
from ..reading.slots import as_json
from .decorators import Handler, IntentRules, blaming
from .dialogs import Dialogs
from .room import current_message, outside_tags, run_for
from .runtime import Runtime

if TYPE_CHECKING:
    from ..llm.frames import Frame
    from ..webhooks.declaring import Webhook

    _Base: TypeAlias = OVOSSkill
else:
    _Base = object


class ContextMixin(_Base):
    """Gives a skill working context: ``class TeaSkill(ContextMixin, OVOSSkill)``.

    A method that takes `message` needs it only on a thread of your own, to name the conversation.
    """

    clear_context_on_stop = True
    """Whether "stop" removes this skill's private keys from that conversation."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        order = cls.__mro__
        if OVOSSkill in order and order.index(OVOSSkill) < order.index(ContextMixin):
            raise TypeError(f"{cls.__name__} must list ContextMixin before its OVOS base class")

    @cached_property
    def _context_runtime(self) -> Runtime:
        """Made on first use, since ovos-workshop loads a skill from within ``__init__``."""
        return Runtime(self, cast(StockMethods, super()))

    # Context

    def set_context(
        self,
        context: str,
        word: str = "",
        origin: str = "",
        turns_remaining: int | None = None,
        expires_at: float | None = None,
        *,
        ttl: float | None = None,
        message: Message | None = None,
    ) -> None:
        """Remember `word` under a key private to this skill. With no word, the key is a flag.

        The entry ends after `turns_remaining` utterances or at its time, whichever comes
        first. Its time is `expires_at`, or else `ttl` seconds or OVOS's ``context.timeout`` after
        the turn's speech has been played.
        """
        change = Change(context, "private", word, turns_remaining, expires_at, ttl, origin)
        self._context_runtime.change(change, message)

    def set_cross_skill_context(
        self,
        context: str,
        word: str = "",
        turns_remaining: int | None = None,
        expires_at: float | None = None,
        *,
        ttl: float | None = None,
        message: Message | None = None,
    ) -> None:
        """Like `set_context`, under a key that every skill can read."""
        change = Change(context, "shared", word, turns_remaining, expires_at, ttl)
        self._context_runtime.change(change, message)

    def remove_context(self, context: str, *, message: Message | None = None) -> None:
        """Remove one private key, and leave the others."""
        self._context_runtime.change(Change(context, "private", is_removal=True), message)

    def remove_cross_skill_context(self, context: str, *, message: Message | None = None) -> None:
        """Remove one shared key, whichever skill set it."""
        self._context_runtime.change(Change(context, "shared", is_removal=True), message)

    def clear_context(self, *, message: Message | None = None) -> None:
        """Remove all of this skill's private keys in this conversation."""
        with blaming(self.skill_id):
            self._context_runtime.room(message).write(f"{self.skill_id}:", None)

    def get_context(
        self,
        context: str,
        default: Any = None,
        *,
        scope: Visibility = "private",
        message: Message | None = None,
    ) -> Any:
        """The live value of a key, True for a flag, or `default`."""
        with blaming(self.skill_id):
            key = stored_key(context, scope, self.skill_id)
            room = self._context_runtime.room(message)
            live = room.context(context)
        if (found := live.find(key)) is None:
            return default
        value = live.entries[found].value
        return True if value is None else room.handed(value)

    # Asking

    def ask_user(
        self,
        dialog: str,
        data: Mapping[str, Any] | None = None,
        *,
        then: Handler,
        type: str | None = None,
        values: Any = None,
        keep: Mapping[str, Any] | None = None,
        message: Message | None = None,
    ) -> None:
        """Speak `dialog` and return. If the user answers, the method `then` is called.

        Its ``message.data`` holds the ``answer``, read as a `Slot` with this `type` and these
        `values` would read it, and all that is in `keep`.
        """
        handlers = self._context_runtime.registry.handlers
        with blaming(self.skill_id):
            room = self._context_runtime.room(message)
            form = handlers.questions.form_for(room, dialog, then, type, values, keep)
        handlers.ask(room, form, data, then)

    def start_form(
        self,
        handler: Handler,
        values: Mapping[str, Any] | None = None,
        *,
        message: Message | None = None,
    ) -> None:
        """Open the form of an intent's `handler` with these slots filled, as if the user had asked.

        If nothing is left to ask, the handler runs before this returns.
        """
        registry = self._context_runtime.registry
        with blaming(self.skill_id):
            room, intent = self._context_runtime.room(message), registry.intent_of(handler)
        registry.handlers.start(room, *intent, values)

    # Memory

    def get_attribute(
        self, name: str, default: Any = None, *, message: Message | None = None
    ) -> Any:
        """The value of a reference such as ``"history.utterances | last"``, or `default`."""
        with blaming(self.skill_id):
            if not isinstance(name, str):
                raise TypeError(f"a reference must be a string, not {type(name).__name__}")
            room = self._context_runtime.room(message)
            value = room.handed(reference(name).evaluate(room.scope))
        return default if value is None else value

    def set_attribute(self, name: str, value: Any, *, message: Message | None = None) -> None:
        """Store a JSON value as ``user.x`` (the default) or ``session.x``. None removes it."""
        with blaming(self.skill_id):
            self._context_runtime.room(message).stores.set(*target(name), value)

    def update_attribute(
        self,
        name: str,
        function: Callable[[Any], Any],
        default: Any = None,
        *,
        message: Message | None = None,
    ) -> Any:
        """Store `function` of the value, or of `default` if it is unset, and return the result.

        No other thread or process can write in between. `function` may be called more than once.
        """

        def change(value: Any) -> Any:
            new = run_for(room.message, function, deepcopy(default) if value is None else value)
            with blaming(self.skill_id):
                to_json(new)
            return new

        with blaming(self.skill_id):
            if not callable(function):
                raise TypeError(f"an update needs a function, not {type(function).__name__}")
            (store, attribute), room = target(name), self._context_runtime.room(message)
        # The function's own errors pass unchanged.
        return room.handed(room.stores.update(store, attribute, change))

    def forget_user(self, *, message: Message | None = None) -> None:
        """Erase this person's values, transcripts, history and context, for every skill."""
        with blaming(self.skill_id):
            room = self._context_runtime.room(message)
            room.forget(room.stores.owner)

    # Other servers. Each call imports its machinery when first used.

    def ask_llm(
        self,
        prompt: str,
        within: "Frame | str | None" = None,
        *,
        now: str | None = None,
        message: Message | None = None,
    ) -> str:
        """The model's answer, ready to speak. Raises ``ServiceError`` if there is none."""
        from ..llm.asking import Question  # noqa: PLC0415

        with blaming(self.skill_id):
            room = self._context_runtime.room(message)
            question = Question(prompt, within, now, room.stores)
            asker = {"skill_id": self.skill_id, "session_id": room.session_id}
            room.link.send(topics.LLM_AUDIT, asker | question.audit())
            return room.handed(question.ask(room.lang))

    def call_webhook(self, webhook: "Webhook", *, message: Message | None = None) -> Any:
        """The reply's JSON or text, or None if it has none. Raises ``ServiceError`` on failure."""
        from ..webhooks.calling import call  # noqa: PLC0415

        with blaming(self.skill_id):
            room = self._context_runtime.room(message)
            return room.handed(call(webhook, room.scope))

    # Intents. The rest of this class overrides ovos-workshop's methods of the same names.

    def register_intent(
        self,
        intent_parser: Any,
        handler: Handler | None,
        voc_blacklist: Sequence[str] | None = None,
        requires_context: Sequence[GateSpec] | None = None,
        excludes_context: Sequence[GateSpec] | None = None,
        **dialog: Any,
    ) -> None:
        """Takes all that ``@intent_handler`` does."""
        rules, gates = intent_parser, (requires_context, excludes_context)
        if not isinstance(rules, IntentRules):
            rules = IntentRules(intent_parser, voc_blacklist, *gates, **dialog)
        self._context_runtime.registry.add(rules, handler)

    def register_intent_file(
        self, intent_file: str, handler: Handler | None, *args: Any, **kwargs: Any
    ) -> None:
        """Like `register_intent`; the name may lack its ``.intent``."""
        file_name = f"{intent_file.removesuffix('.intent')}.intent"
        self.register_intent(file_name, handler, *args, **kwargs)

    def register_entity_file(self, entity_file: str) -> None:
        """The file is sent again if core restarts."""
        self._context_runtime.registry.add_entity_file(entity_file)

    def register_vocabulary(self, entity: str, entity_type: str, lang: str | None = None) -> None:
        """The phrase also becomes a value of any slot named `entity_type`."""
        self._context_runtime.registry.add_phrases(lang or self.lang, entity_type, {entity: entity})

    def register_regex(self, regex_str: str, lang: str | None = None) -> None:
        """Raises ``ValueError`` if the pattern does not compile."""
        with blaming(self.skill_id):
            self._context_runtime.registry.add_pattern(lang or self.lang, regex_str)

    def enable_intent(self, intent_name: str) -> bool:
        """A file's name stands for all the handlers that share it."""
        is_ours = self._context_runtime.registry.enable(intent_name)
        return is_ours or bool(super().enable_intent(intent_name))

    def disable_intent(self, intent_name: str) -> bool:
        """A file's name stands for all the handlers that share it."""
        is_ours = self._context_runtime.registry.disable(intent_name)
        return is_ours or bool(super().disable_intent(intent_name))

    def handle_enable_intent(self, message: Message) -> None:
        """Every skill hears this message, so a name that is not ours is no fault."""
        self._context_runtime.registry.enable(message.data["intent_name"])

    def handle_disable_intent(self, message: Message) -> None:
        """Every skill hears this message, so a name that is not ours is no fault."""
        self._context_runtime.registry.disable(message.data["intent_name"])

    # Events and speech

    def add_event(self, name: str, handler: Handler, *args: Any, **kwargs: Any) -> Any:
        """The handler runs for the conversation of its message."""
        is_stock = getattr(handler, "__module__", "") == OVOSSkill.__module__
        if is_stock and name in (topics.SET_SHARED, topics.REMOVE_SHARED):
            return None  # it would copy each shared key into this skill's own
        bound = self._context_runtime.bound(handler, get_handler_name(handler))
        return super().add_event(name, bound, *args, **kwargs)

    def schedule_event(self, handler: Handler, *args: Any, **kwargs: Any) -> Any:
        """The handler runs for the conversation that scheduled it."""
        return self._schedule_with(super().schedule_event, handler, *args, **kwargs)

    def schedule_repeating_event(self, handler: Handler, *args: Any, **kwargs: Any) -> Any:
        """The handler runs for the conversation that scheduled it."""
        return self._schedule_with(super().schedule_repeating_event, handler, *args, **kwargs)

    def speak(self, utterance: str, *args: Any, meta: Any = None, **kwargs: Any) -> Any:
        """Speaks in the right room from any call depth. Only the author's own SSML is markup."""
        message = current_message()
        if message and "<" in str(utterance) and not isinstance(utterance, Rendered):
            utterance = without_tags(utterance, outside_tags(message))
        # speak_dialog sends its data along, and a slot's date is not JSON.
        if meta and isinstance(meta.get("data"), dict):
            meta = {**meta, "data": {name: as_json(each) for name, each in meta["data"].items()}}
        kwargs |= {"meta": meta} if meta else {}
        return run_for(message, super().speak, utterance, *args, **kwargs)

    def get_response(self, *args: Any, **kwargs: Any) -> Any:
        """The answer is text too, if it is spoken back."""
        message = kwargs.get("message") or current_message()
        answer = run_for(message, super().get_response, *args, **kwargs)
        return self._context_runtime.room(message).handed(answer) if message else answer

    @property
    def dialog_renderer(self) -> Dialogs | None:
        """Fills in references too, and never reads a value as a template."""
        stock = super().dialog_renderer
        return Dialogs(stock, self._context_runtime.dialog_scope) if stock else None

    def _schedule_with(
        self, schedule: Callable[..., Any], handler: Handler, *args: Any, **kwargs: Any
    ) -> Any:
        bound = self._context_runtime.bound(handler, getattr(handler, "__name__", "handler"))
        return run_for(current_message(), schedule, bound, *args, **kwargs)

    # Loading and shutdown

    def bind(self, bus: Bus | None) -> None:
        """Connects the skill to the plugin as well."""
        super().bind(bus)
        if bus:
            self._context_runtime.connect(clears_on_stop=self.clear_context_on_stop)

    def load_data_files(self, root_directory: str | None = None) -> None:
        """A bad ``@adds_context`` or ``@removes_context`` fails the load, not a later turn."""
        for owner in type(self).__mro__:
            for name, method in vars(owner).items():
                for change in getattr(method, "context_changes", ()):
                    with blaming(f"{self.skill_id}: {name}"):
                        change.resolve(self.skill_id, time.time(), 0)
        super().load_data_files(root_directory)

    def load_vocab_files(self, root_directory: str | None = None) -> None:
        """Reads ``.voc`` files as people save them."""
        with blaming(self.skill_id):
            self._context_runtime.registry.load_vocabulary(root_directory)

    def load_regex_files(self, root_directory: str | None = None) -> None:
        """Reads ``.rx`` files as people save them."""
        with blaming(self.skill_id):
            self._context_runtime.registry.load_patterns(root_directory)

    def default_shutdown(self) -> None:
        """Disconnects the skill from the plugin as well."""
        self._context_runtime.shut_down()
        super().default_shutdown()
