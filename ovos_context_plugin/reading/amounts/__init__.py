"""Find the numbers, days, times and durations in a sentence.

1. `vocabulary` tags each word from the language's tables, and numbers by their size.
2. `tokens` joins words into fixed phrases and whole numbers.
3. `grammar` matches the tags against the rules in `numbers`, `durations`, `days` and `times`, which
   are the same for every language.
4. `finding` keeps the longest matches, and takes the value from any that was only partly read.
"""

from .finding import CALENDAR, amount_words, find_amounts, names_a_day, plain_amounts
from .grammar import Amount, Clarity, within

__all__ = [
    "CALENDAR",
    "Amount",
    "Clarity",
    "amount_words",
    "find_amounts",
    "names_a_day",
    "plain_amounts",
    "within",
]
