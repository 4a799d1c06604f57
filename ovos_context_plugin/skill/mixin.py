"""The mixin, and its place in a skill's life from loading to shutdown."""

import time
from threading import Event, Thread
from typing import Any

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ..ovos import stack, topics
from ..ovos.settings import Settings
from ..ovos.tap import tap_on
from .engines import Engines
from .faults import blaming
from .intents import IntentMethods
from .link import link_on
from .outward import OutwardMethods
from .registry import Registry
from .speech import SpeechMethods

_COPY_SHARED_KEYS = ("mycroft.skill.set_cross_context", "mycroft.skill.remove_cross_context")


class ContextMixin(IntentMethods, SpeechMethods, OutwardMethods):
    """Gives a skill working context: ``class TeaSkill(ContextMixin, OVOSSkill)``."""

    clear_context_on_stop = True
    """Whether "stop" removes this skill's private keys from that conversation."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        order = cls.__mro__
        if OVOSSkill in order and order.index(OVOSSkill) < order.index(ContextMixin):
            raise TypeError(f"{cls.__name__} must list ContextMixin before its OVOS base class")

    def bind(self, bus: Any) -> None:
        super().bind(bus)
        if not bus:
            return
        self._plugin_settings = Settings()
        self._lifetime = self._plugin_settings.lifetime
        self._link = link_on(bus)
        self._is_shut_down = Event()
        self._engines = Engines(self, super(IntentMethods, self))
        self._registry = Registry(self, self._link, self._engines)
        self._link.on_new_plugin[self.skill_id] = self._register_again
        self._link.on_reconnect[self.skill_id] = self._registry.declare_all
        tap_on(bus).listen({topics.REDECLARE: self._declare_again})
        self._registry.declare_all()
        if not stack.HAS_SPEC and not hasattr(self, "can_converse"):
            tap_on(bus).listen({f"{self.skill_id}.converse.ping": self._answer_converse_poll})

    def add_event(self, name: str, handler: Any, *args: Any, **kwargs: Any) -> Any:
        # A stock skill copies each shared key into its own; this one reads them where they are.
        if name in _COPY_SHARED_KEYS and getattr(handler, "__module__", "") == OVOSSkill.__module__:
            return None
        return super().add_event(name, handler, *args, **kwargs)

    def load_data_files(self, root_directory: str | None = None) -> None:
        self._check_decorators()
        super().load_data_files(root_directory)

    def default_shutdown(self) -> None:
        if hasattr(self, "_link"):
            self._is_shut_down.set()
            self._link.on_new_plugin.pop(self.skill_id, None)
            self._link.on_reconnect.pop(self.skill_id, None)
            tap_on(self.bus).drop(self)
        super().default_shutdown()

    def _check_decorators(self) -> None:
        for owner in type(self).__mro__:
            for name, method in vars(owner).items():
                for change in getattr(method, "context_changes", ()):
                    with blaming(f"{self.skill_id}: {name}"):
                        change.resolve(self.skill_id, time.time(), self._lifetime)

    def _answer_converse_poll(self, _ping: Message) -> None:
        """The older core waits half a second for this answer, which a plain skill never gives."""
        self._link.send("skill.converse.pong", {"skill_id": self.skill_id, "can_handle": False})

    def _declare_again(self, request: Message) -> None:
        self._registry.declare_again(*(request.data[key] for key in ("writer", "number", "holder")))

    def _register_again(self) -> None:
        """Core has restarted. The plugin matches for this skill until the engines are back."""
        self._registry.forget_engines()
        Thread(target=self._restore_engines, daemon=True).start()

    def _restore_engines(self) -> None:
        while not self._is_shut_down.wait(0.2):
            reply = self.bus.wait_for_response(Message("mycroft.intents.is_ready"))
            if reply and reply.data.get("status"):
                self._registry.restore_engines()
                self.bus.emit(Message("mycroft.skills.train"))
                return
