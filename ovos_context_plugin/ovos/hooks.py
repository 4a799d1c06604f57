"""The private parts of OVOS that both adapters use, and the check that they are still there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol

from ovos_bus_client.message import Message
from ovos_bus_client.session import Session
from ovos_utils.log import LOG

from .. import PLUGIN_ID

Stage = tuple[str, Callable[[list[str], str, Message], Any]]
"""A pipeline stage's name, and its matcher."""


@dataclass(frozen=True)
class Hook:
    """Something in OVOS that this package relies on, and that OVOS does not promise to keep."""

    module: str
    name: str
    """A name in the module, or ``Class.member``."""
    is_field: bool = False
    """Whether only instances have it."""
    value: str | None = None
    """What a constant must be."""

    @property
    def is_missing(self) -> bool:
        """A package that is not installed lacks nothing: a skill's host may have no core."""
        if not find_spec(self.module.partition(".")[0]):
            return False
        try:
            owner, member = self._place()
        except (AttributeError, ImportError):
            return True
        if self.is_field:
            codes = (getattr(each, "__code__", None) for each in vars(owner).values())
            return not any(member in code.co_names for code in codes if code)
        return not hasattr(owner, member) or self.value not in (None, getattr(owner, member))

    def wrap(self, wrapper: Callable[..., Any]) -> None:
        """Have calls go to `wrapper`, with the stock function first. Once is enough."""
        owner, member = self._place()
        stock = getattr(owner, member)
        if not hasattr(stock, "is_hooked"):

            @wraps(stock)
            def hooked(*args: Any, **kwargs: Any) -> Any:
                return wrapper(stock, *args, **kwargs)

            vars(hooked)["is_hooked"] = True
            setattr(owner, member, hooked)

    def _place(self) -> tuple[Any, str]:
        class_name, _, member = self.name.rpartition(".")
        module = import_module(self.module)
        return getattr(module, class_name) if class_name else module, member

    def __str__(self) -> str:
        return f"{self.name} in {self.module}"


_SERVICE = "ovos_core.intent_services.service"
_TRANSFORMERS = Hook(_SERVICE, "IntentService._handle_transformers")
_PIPELINE = Hook(_SERVICE, "IntentService.get_pipeline")
CONVERSE_POLL = Hook(
    "ovos_core.intent_services.converse_service", "ConverseService._collect_converse_skills"
)
FALLBACK_POLL = Hook(
    "ovos_core.intent_services.fallback_service", "FallbackService._collect_fallback_skills"
)
STOP_POLL = Hook("ovos_core.intent_services.stop_service", "StopService._collect_stop_skills")
CAN_STOP = Hook("ovos_workshop.skills.ovos", "OVOSSkill.can_stop")
BUS_HOOKS = (
    Hook("ovos_bus_client.client", "MessageBusClient.create_client"),
    Hook("ovos_bus_client.client", "MessageBusClient.client", is_field=True),
    Hook("ovos_bus_client.message", "decrypt_from_dict"),
)
SHARED_HOOKS = (
    *BUS_HOOKS,
    _TRANSFORMERS,
    _PIPELINE,
    CONVERSE_POLL,
    CAN_STOP,
    Hook("ovos_bus_client.client", "MessageBusClient.emitter", is_field=True),
    Hook(_SERVICE, "IntentService.pipeline_plugins", is_field=True),
    Hook("ovos_workshop.intents", "IntentServiceInterface.registered_intents", is_field=True),
)


def count_listeners(bus: Any, topic: str) -> int:
    """How many handlers a bus client, or a ``FakeBus``, has for `topic`."""
    return len((bus.emitter if hasattr(bus, "emitter") else bus.ee).listeners(topic))


def forget_registrations(intent_service: Any) -> None:
    """Make ovos-workshop send again what it has sent before, for a core that has restarted."""
    intent_service.registered_intents = []


class Follower(Protocol):
    """The plugin, as the hooks in core call it."""

    def begin_turn(self, message: Message, transcripts: object) -> None:
        """An utterance has passed the transformers. `transcripts` are as they came in."""

    def arrange(self, stages: list[Stage], session: Session) -> list[Stage]:
        """The stages to run in place of those that the session asks for."""


def hook_into_core() -> None:
    """Have each ``IntentService`` tell its own load of the plugin about every utterance.

    A stage alone would miss those that stop or converse take, and would see the session only
    after core has acted on a stale copy of it.
    """
    if find_spec("ovos_core"):
        _TRANSFORMERS.wrap(_after_transformers)
        _PIPELINE.wrap(_arranged)


def _after_transformers(stock: Callable[..., Message], service: Any, message: Message) -> Message:
    transcripts = message.data.get("utterances")
    transcripts = list(transcripts) if isinstance(transcripts, list) else None
    message = stock(service, message)
    plugin: Follower | None = service.pipeline_plugins.get(PLUGIN_ID)
    try:
        if plugin:
            plugin.begin_turn(message, transcripts)
    except Exception:  # core would drop the utterance, for every other plugin too
        LOG.exception("Could not begin a turn")
    return message


def _arranged(
    stock: Callable[..., list[Stage]], service: Any, session: Session | None = None
) -> list[Stage]:
    stages = stock(service, session)
    plugin: Follower | None = service.pipeline_plugins.get(PLUGIN_ID)
    return plugin.arrange(stages, session) if plugin and session else stages
