"""A dialog tree in Mermaid's language and in Graphviz's."""

import re

from .graph import Edge, Node

_MERMAID_SHAPES = {"intent": '["{}"]', "question": '{{{{"{}"}}}}', "outside": '(["{}"])'}
_MERMAID_ARROWS = {"leads": "-->", "blocks": "-.-x"}
# At the edge of a word, Markdown would read _ . and - as emphasis or a list.
_MERMAID_SYNTAX = re.compile(r"[^\w =().-]|(?<![^\W_])[_.-]|[_.-](?![^\W_])")

_DOT_SHAPES = {"intent": "box", "question": "hexagon", "outside": "oval"}
_DOT_ARROWS = {"leads": "", "blocks": ", style=dashed, arrowhead=tee"}
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def as_mermaid(edges: list[Edge]) -> str:
    ids = _ids(edges)
    lines = ["flowchart TD"]
    for node, name in ids.items():
        lines.append(name + _MERMAID_SHAPES[node.kind].format(_mermaid_text(node.label)))
    for edge in edges:
        label = f'|"{_mermaid_text(edge.label)}"|' if edge.label else ""
        lines.append(f"{ids[edge.source]} {_MERMAID_ARROWS[edge.kind]}{label} {ids[edge.target]}")
    return "\n  ".join(lines)


def as_dot(edges: list[Edge]) -> str:
    ids = _ids(edges)
    lines = [
        "digraph dialog {",
        "node [fontname=Helvetica]",
        "edge [fontname=Helvetica, fontsize=11]",
    ]
    for node, name in ids.items():
        lines.append(f'{name} [label="{_dot_text(node.label)}", shape={_DOT_SHAPES[node.kind]}]')
    for edge in edges:
        style = f'label=" {_dot_text(edge.label)}  "{_DOT_ARROWS[edge.kind]}'
        lines.append(f"{ids[edge.source]} -> {ids[edge.target]} [{style}]")
    return "\n".join([*lines, "}"])


def _ids(edges: list[Edge]) -> dict[Node, str]:
    nodes = dict.fromkeys(node for edge in edges for node in (edge.source, edge.target))
    return {node: f"n{number}" for number, node in enumerate(nodes)}


def _mermaid_text(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda found: f"#{ord(found[0])};", _printable(text))


def _dot_text(text: str) -> str:
    return _printable(text).translate(_DOT_ESCAPES)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
