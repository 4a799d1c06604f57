"""Tell yes from no."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .lexicon import Lexicon
from .text import Span


def opening_answer(words: tuple[str, ...], lexicon: Lexicon) -> tuple[Span, bool] | None:
    """The yes or no that `words` open with. In "yes, no, wait" the last one counts."""
    polite = lexicon.polite.positions(words) | lexicon.correction.positions(words)
    answer, end = None, 0
    for span, agrees in lexicon.answers.find(words):
        if not polite.issuperset(range(end, span.start)):
            break
        answer, end = agrees, span.end
    if answer is None or (answer and lexicon.negation.positions(words[end:])):
        return None
    return Span(0, end), answer


def is_plain_answer(words: tuple[str, ...], lexicon: Lexicon) -> bool:
    answers = lexicon.answers.positions(words)
    return bool(answers) and len(answers | lexicon.polite.positions(words)) == len(words)


def is_doubtful(words: tuple[str, ...], lexicon: Lexicon) -> bool:
    """Whether a yes comes with a question or a "hold on"."""
    doubts = lexicon.question.positions(words) | lexicon.hesitation.positions(words)
    return bool(doubts - lexicon.answers.positions(words))


def stock_answer(text: str, lang: str) -> bool | None:
    """What OVOS's own parser makes of `text`. It knows more words and languages, but guesses."""
    parser = _stock_parser()
    try:
        if hasattr(parser, "yes_or_no"):
            answer: bool | None = parser.yes_or_no("", text, lang)
        else:
            answer = parser.match_yes_or_no(text, lang)
    except (LookupError, ValueError):
        return None
    return answer


@cache
def _stock_parser() -> Any:
    if find_spec("ovos_yes_no"):
        return import_module("ovos_yes_no").HeuristicYesNoEngine()

    def translate(*_args: object, **_kwargs: object) -> str:
        raise LookupError("it would send an unknown language to a public server")

    solver = import_module("ovos_yes_no_solver").YesNoSolver
    return type("OfflineSolver", (solver,), {"translate": translate})()
