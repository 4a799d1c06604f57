"""Play the files in ``sentences/``, as written and as a recogniser without punctuation has them."""

import re
from pathlib import Path

import pytest

from tests.reading.support import cases_in, play

FILES = sorted(Path(__file__).with_name("sentences").glob("*.txt"))


def as_written(text):
    return text


def without_punctuation(text):
    return re.sub(r"(?<!\d)[.,:]|[.,:](?!\d)|[!?;¿¡]", "", text.lower())


@pytest.mark.parametrize("spell", [as_written, without_punctuation])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_sentence_has_its_outcome(path, spell):
    setting, cases = cases_in(path)
    heard = {(q, text): play(path.stem, setting, q, spell(text)) for q, text, _ in cases}
    assert len(cases) > 50
    assert heard == {(q, text): expected for q, text, expected in cases}
