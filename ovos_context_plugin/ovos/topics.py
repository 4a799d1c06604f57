"""The plugin's own bus messages. docs/architecture.md describes each."""

from typing import Any

from ovos_bus_client.message import Message

PING = "ovos.context.ping"
HELLO = "ovos.context.hello"
DECLARE = "ovos.context.declare"
REDECLARE = "ovos.context.redeclare"
WRITE = "ovos.context.write"
ASK = "ovos.context.ask"
ANSWER = "ovos.context.answer"
WATCH = "ovos.context.watch"
SLOTS = "ovos.context.slots"
TRACE = "ovos.context.trace"
LLM_AUDIT = "ovos.context.llm.audit"

OURS = "ovos_context_plugin"
"""Set in the context of a stock message that this package sent, so that it is not heard back."""
ROUND = "ovos_context_round"
"""In an utterance's context, from where OVOS copies it: which turn a later message belongs to."""
NOTE = "ovos_context_note"
"""In a match's data: what the plugin tells the mixin about it. Handlers never see this."""


def envelope(topic: str, data: dict[str, Any]) -> Message:
    """A message that belongs to no conversation, so the bus client adds no session to it."""
    return Message(topic, data, {"session": {"session_id": "default"}})
