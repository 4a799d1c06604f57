"""Find the numbers, days, times and durations in a sentence.

`vocabulary` tags each word from the language's tables, and `tokens` joins words into fixed phrases
and whole numbers. `numbers`, `durations`, `days` and `times` hold the rules that `grammar` matches
against those tags, the same for every language. `finding` keeps the best matches.
"""

from .amount import Amount, Clarity
from .finding import find_amounts
from .times import within

__all__ = ["Amount", "Clarity", "find_amounts", "within"]
