"""A dozen published skills, with only their base class and imports changed."""

import sys
from pathlib import Path

import pytest

from tests.published.trial import compare
from tests.support import HAS_SPEC

PINS = Path(__file__).with_name("alpha.txt" if HAS_SPEC else "testing.txt").read_text().split()


@pytest.mark.load
@pytest.mark.parametrize("name", [each.partition("==")[0] for each in PINS])
def test_each_sample_gives_what_stock_gives_or_what_its_line_means(
    make_assistant, request, tmp_path, name
):
    package = Path(sys.prefix, "published", name.replace("-", "_"))  # make installs them there
    most_lines = 10**6 if request.config.getoption("--full-load") else 4
    verdicts = compare(make_assistant, package, tmp_path, most_lines=most_lines)
    assert {key: found for key, found in verdicts.items() if found[0] == "different"} == {}
    assert any(got and (got == meant or not meant) for _, meant, _, got in verdicts.values())
