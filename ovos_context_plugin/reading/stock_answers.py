"""OVOS's own yes-or-no parser. It guesses, so it serves only the languages that have no tables."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .reply import Act


def stock_act(text: str, lang: str) -> Act | None:
    """Whether `text` agrees or refuses, if the parser can tell."""
    parser = _stock_parser()
    try:
        if hasattr(parser, "yes_or_no"):
            answer = parser.yes_or_no("", text, lang)
        else:
            answer = parser.match_yes_or_no(text, lang)
    except (LookupError, ValueError):
        return None
    return None if answer is None else Act.AGREED if answer else Act.REFUSED


@cache
def _stock_parser() -> Any:
    if find_spec("ovos_yes_no"):
        return import_module("ovos_yes_no").HeuristicYesNoEngine()

    def translate(*_args: object, **_kwargs: object) -> str:
        raise LookupError("it would send an unknown language to a public server")

    solver = import_module("ovos_yes_no_solver").YesNoSolver
    return type("OfflineSolver", (solver,), {"translate": translate})()
