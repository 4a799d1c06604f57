from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin.context.gates import LiveContext
from ovos_context_plugin.language.lexicon import lexicon
from ovos_context_plugin.language.syntax import expand, parse, synonyms
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.matching.catalog import Catalog
from ovos_context_plugin.matching.intent import EXACT, PADDED, Intent, Tier
from ovos_context_plugin.matching.matcher import Round
from ovos_context_plugin.matching.templates import Templates

ENGLISH = lexicon("en-US")


def read(line, utterance):
    return Templates(line.splitlines(), ENGLISH).read(ENGLISH.cues(Sentence(utterance)))


@pytest.mark.parametrize(
    ("line", "utterance", "slots"),
    [
        ("Yes!", "yes", {}),
        ("no thanks", "No, thanks.", {}),
        ("turn [the] light[s] (on|off)", "turn lights off", {}),
        ("what('s| is) up", "What’s up?", {}),
        ("who is {person}", "Who is Conan O'Brien?", {"person": "Conan O'Brien"}),
        ("who is {{ person }}", "who is Ada please", {"person": "Ada"}),
        ("(from {a} to {b}|to {b})", "to St. Ives", {"b": "St. Ives"}),
        ("set {number:level} #", "set 2.5 7", {"level": "2.5"}),
        ("play {x}\nplay {x} by {y}", "play Help by Ada", {"x": "Help", "y": "Ada"}),
        ("is c++ 1.0 out", "is C++ 1.0 out", {}),
        ("¿qué tal?", "que\u0301 tal", {}),
    ],
)
def test_exact_matches(line, utterance, slots):
    reading = read(line, utterance)
    assert reading.confidence >= EXACT
    assert reading.slots == slots


@pytest.mark.parametrize(
    ("line", "utterance", "confidence"),
    [
        ("yes", "um yes please", PADDED),
        ("no", "no I never take milk", Tier.LOW),
        ("{anything}", "what time is it", Tier.LOW),
        ("no", "put on no woman no cry", None),
        ("no", "nobody", None),
        ("no", "no idea", None),
        ("it is", "it is definitely not", None),
        ("sure", "sure it isn't", None),
        ("absolutely", "absolutely not", None),
        ("who is {person}", "who is", None),
    ],
)
def test_looser_matches(line, utterance, confidence):
    reading = read(line, utterance)
    assert (reading and reading.confidence) == confidence


lines = st.recursive(
    st.sampled_from(["tea", "hot", "it's", "7"]),
    lambda parts: (
        st.lists(parts, min_size=2, max_size=3).map(" ".join)
        | st.lists(parts, min_size=2, max_size=3).map(lambda each: f"({'|'.join(each)})")
        | parts.map("[{}]".format)
    ),
    max_leaves=8,
)


@given(lines, lines)
def test_a_line_matches_exactly_the_sentences_that_it_expands_to(line, other):
    for sentence in expand(line) + expand(other):
        reading = read(line, sentence)
        assert bool(reading and reading.confidence == 1) == (sentence in expand(line))


@given(st.text("ab ([|]){}#'.\\"), st.text("ab .'\\"))
def test_any_line_matches_or_is_refused_clearly(line, utterance):
    try:
        parse(line)
    except ValueError as error:
        assert "unmatched" in str(error) or "missing" in str(error)
    else:
        reading = read(line, f"a {utterance}")
        assert reading is None or 0 < reading.confidence <= 1


def test_the_first_alternative_as_written_is_the_value():
    assert synonyms([expand("(large|big)")]) == {"large": "large", "big": "large"}


def test_a_line_that_explodes_is_refused():
    with pytest.raises(ValueError, match="over 100,000"):
        expand("(a|b) " * 40)


def test_a_slow_condition_in_one_room_holds_up_no_other():
    def claims(why_barred):
        return Round(catalog, "yes", "en", LiveContext({}), datetime.now(), why_barred).claims

    def slow(verdict, lang):
        return None if pool.submit(claims, lambda *_: None).result(30) else "no"

    catalog = Catalog()
    catalog.add(Intent("skill:yes", templates={"en": ["yes"]}, with_engines=False))
    with ThreadPoolExecutor() as pool:
        assert [each.intent.name for each in claims(slow)] == ["skill:yes"]
