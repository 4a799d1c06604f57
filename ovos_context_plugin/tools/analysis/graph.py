"""A skill's dialog tree: what opens each intent, what closes it, and what it asks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .outline import Intent, Need, Outline, Place, Write

NodeKind = Literal["intent", "question", "outside"]
EdgeKind = Literal["leads", "blocks"]


@dataclass(frozen=True)
class Node:
    kind: NodeKind
    label: str
    identity: tuple[str, Place] | None = None
    """Tells apart two nodes with one label."""


@dataclass(frozen=True)
class Edge:
    source: Node
    target: Node
    label: str = ""
    kind: EdgeKind = "leads"


_START = Node("outside", "start")


def dialog_tree(skill: Outline) -> list[Edge]:
    """Every intent is the target of at least one edge."""
    edges = (edge for intent in skill.intents for edge in _edges_of(intent, skill))
    return list(dict.fromkeys(edges))


def _edges_of(intent: Intent, skill: Outline) -> Iterator[Edge]:
    node = _node(intent, skill)
    needs = [*intent.requires, *(need for group in skill.keyword_gates(intent) for need in group)]
    if not needs:
        yield Edge(_START, node)
    for need in needs:
        yield from (Edge(source, node, _label(need)) for source in _sources(need, skill))
    for need in intent.excludes:
        label = f"blocked by {_label(need)}"
        yield from (Edge(source, node, label, "blocks") for source in _sources(need, skill))
    if intent.follow_up:
        yield Edge(node, node, "follow-up")
    for label, dialog in _questions(intent):
        question = Node("question", dialog, (f"{intent.name} {label}", intent.place))
        yield Edge(node, question, label)
        node = question


def _node(intent: Intent, skill: Outline) -> Node:
    is_shared = sum(each.name == intent.name for each in skill.intents) > 1
    label = f"{intent.name}: {intent.handler}" if is_shared else intent.name
    return Node("intent", label, (intent.name, intent.place))


def _label(need: Need) -> str:
    values = f" = {' or '.join(need.values)}" if need.values else ""
    return need.name + values + (" (shared)" if need.scope == "shared" else "")


def _sources(need: Need, skill: Outline) -> list[Node]:
    writes = [write for write in skill.setters(need) if _may_give_value(write, need)]
    # A wholly computed key fits every gate, so it is drawn only where nothing else does.
    writes = [write for write in writes if any(write.key.parts)] or writes
    if not writes:
        return [Node("outside", "never set" if need.scope == "private" else "another skill")]
    return [node for write in writes for node in _writers(write, skill)]


def _may_give_value(write: Write, need: Need) -> bool:
    return not need.values or any(map(write.value.may_be, need.values))


def _writers(write: Write, skill: Outline) -> list[Node]:
    nodes = [_node(intent, skill) for intent in skill.intents if write in intent.writes]
    return nodes or [Node("outside", f"{write.function}()")]


def _questions(intent: Intent) -> Iterator[tuple[str, str]]:
    for slot in intent.slots:
        if slot.prompt:
            yield f"asks {slot.name}", slot.prompt
        if slot.confirm:
            yield f"confirms {slot.name}", slot.confirm
    if intent.confirm:
        yield "confirms", intent.confirm
