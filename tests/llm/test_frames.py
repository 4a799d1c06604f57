import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin import Frame

TEXT = """\
# For the study.
context Tutor {
    memory: persistent   # until the pupil asks to be forgotten
    language: "pt-PT"
    depth: deep
    max_tokens: 300
    temperature: 0.5
    cite_sources: true
    now: "Atlantic/Azores"
}
context Bare {}
"""
FIELDS = {"memory": "persistent", "language": "pt-PT", "depth": "deep", "max_tokens": 300}
FIELDS |= {"temperature": 0.5, "cite_sources": True, "now": "Atlantic/Azores"}


@pytest.mark.parametrize(
    "text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r")]
)
def test_text_declares_frames(text):
    assert Frame.parse(text) == {"Tutor": Frame("Tutor", **FIELDS), "Bare": Frame("Bare")}


@pytest.mark.parametrize(
    ("field", "values"),
    {
        "memory": ["forever", "Session", 1, ["session"]],
        "language": ["", "english", "en_US", "en-", "xx-YY", "en\n", "é", 7],
        "depth": ["medium", ""],
        "max_tokens": [-1, 1.5, True, "9"],
        "temperature": [-0.1, 2.01, float("nan"), True, "0"],
        "cite_sources": ["yes", 1],
        "now": ["Mars/Olympus", "", "Europe", "localtime", "../UTC", "zone.tab", "\0", 1],
    }.items(),
)
def test_a_bad_value_is_refused_at_declaration(field, values):
    for value in values:
        with pytest.raises(ValueError, match=f"frame 'f': {field} must be"):
            Frame("f", **{field: value})


def test_only_a_temperature_over_one_warns(warnings):
    Frame("cold", temperature=0, max_tokens=0)
    Frame("warm", temperature=1.0)
    Frame("hot", temperature=2)
    assert ["'hot'" in line for line in warnings] == [True]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("persistent", "forever", "line 3: memory must be one of"),
        ('"pt-PT"', "pt-PT", "line 4: write the value of language in"),
        ('"pt-PT"', '"pt-PT', "line 4: expected a value"),
        ("depth:", "width:", "line 5: unknown field 'width'"),
        ("depth:", "depth", "line 5: expected ':'"),
        ("300", '"300"', "line 6: write the value of max_tokens without"),
        ("0.5", "0,5", "line 7: temperature must be"),
        ("cite_sources: true", "depth: deep", "line 8: depth is given twice"),
        ("Azores", "Atlantis", "line 9: now must be an IANA"),
        ("Bare", "Tutor", "line 11: frame 'Tutor' is declared twice"),
        ("{}", "{", "line 11: expected a field or '}', but the text ends"),
    ],
)
def test_an_error_in_the_text_names_its_line(old, new, fault):
    with pytest.raises(ValueError, match=re.escape(fault)):
        Frame.parse(TEXT.replace(old, new))


PIECES = re.findall(r"\w+|\W", TEXT)


@given(st.lists(st.tuples(st.integers(0, len(PIECES) - 1), st.sampled_from(PIECES) | st.text())))
def test_damaged_text_gives_frames_or_an_error_on_one_of_its_lines(edits):
    text = "".join(dict(edits).get(at, piece) for at, piece in enumerate(PIECES))
    try:
        frames = Frame.parse(text)
    except ValueError as error:
        assert 1 <= int(re.match(r"line (\d+): ", str(error))[1]) <= len(text.splitlines())
    else:
        assert all(name == frame.name and name in text for name, frame in frames.items())


@given(st.data())
def test_layout_and_order_do_not_change_a_frame(data):
    gap = st.sampled_from([" ", "\t", "\n", "\r\n", "\xa0", ' # a "note: }\n'])
    names = data.draw(st.lists(st.sampled_from(list(FIELDS)), unique=True))
    written = dict(re.findall(r"(\w+): (\S+)", TEXT))
    tokens = ["context", "F", "{", *(t for name in names for t in (name, ":", written[name])), "}"]
    text = "".join(token + data.draw(gap) for token in tokens)
    assert Frame.parse(text) == {"F": Frame("F", **{name: FIELDS[name] for name in names})}
