"""Name the skill in the errors that its author caused."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        raise TypeError(f"{culprit}: {error}") from None
    except ValueError as error:
        raise ValueError(f"{culprit}: {error}") from None
