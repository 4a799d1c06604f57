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
        ("set volume to {n}%", "set volume to 50%", {"n": "50"}),
        ("set volume to {n}%", "set volume to 50 %", {"n": "50"}),
        ("set volume to {n}%", "set volume to 50", {"n": "50"}),
        ("pay ${n} now", "Pay $4.50 now.", {"n": "4.50"}),
        ("heat to {n}°C", "heat to -5°c", {"n": "-5"}),
        ("take the {n}th", "take the 4th", {"n": "4"}),
        ("take the {n}(st|nd|rd|th) exit", "take the 22nd exit", {"n": "22"}),
        ("score is {a}-{b}", "score is 10-2", {"a": "10", "b": "2"}),
        ("score is {a}-{b}", "score is 2 1", {"a": "2", "b": "1"}),
        ("fly {a}-{b}", "fly New York-Boston", {"a": "New York", "b": "Boston"}),
        ("wake me at {h}:{m}", "wake me at 6:30", {"h": "6", "m": "30"}),
        ("what is {a} + {b}", "what is 2+3", {"a": "2", "b": "3"}),
        ("sää {place}:ssä", "Sää Lontoo:ssä?", {"place": "Lontoo"}),
        ("sää {place}:ssä", "sää Helsingissä", {"place": "Helsingi"}),
        ("{x}-(ban|ben) esik", "Pécsben esik", {"x": "Pécs"}),
        ("{place}'da hava", "İstanbul'da hava", {"place": "İstanbul"}),
        ("call {name}'s phone", "call Ada's phone", {"name": "Ada"}),
        ("播放{song}", "播放七里香", {"song": "七里香"}),
        ("播放{song}", "播 放 七里香。", {"song": "七里香"}),
        ("(请|)播放 {song}", "请播放七里香", {"song": "七里香"}),
        ("播放{a}的{b}", "播放周杰伦的Mojito", {"a": "周杰伦", "b": "Mojito"}),
        ("{song}を再生して[ください]", "夜に駆けるを再生してください", {"song": "夜に駆ける"}),
        ("{song}(을|를) 틀어 줘", "좋은 날을 틀어줘", {"song": "좋은 날"}),
        ("เปิดเพลง{song}", "เปิดเพลงรักเธอ", {"song": "รักเธอ"}),
        ("en {year} av. J.-C.", "en 52 av. J.-C.", {"year": "52"}),
        ("en {year} av. J.-C.", "en 52 av JC", {"year": "52"}),
        ("wake-up call", "wake up call", {}),
        ("wake up call", "wake-up call", {}),
        ("what's up", "whats up", {}),
        ("Yes.Thanks", "Yes.Thanks", {}),
        ("ساعت چند است؟", "ساعت چند است", {}),
        ("add {item}[s] to it", "add glass to it", {"item": "glass"}),
        ("turn on [the]{device}", "turn on thermostat", {"device": "thermostat"}),
        ("eguraldia {place}n", "eguraldia Bilbon", {"place": "Bilbo"}),
        ("take the {n}th", "take the twenty-fifth", {"n": "twenty-fifth"}),
        ("(play|播放) {x}", "play七里香", {"x": "七里香"}),
        ("ticket #{x}", "ticket #42", {"x": "42"}),
        ("调到{n}%", "调到40％", {"n": "40"}),
        ("order :0 pizza", "order one pizza", {}),
        ("(:0|) tea for {name}", "green tea for Ada", {"name": "Ada"}),
        ("change (my|my next) {kind}", "change my next alarm", {"kind": "alarm"}),
        ("send {a} [to] {b}", "send red roses to Ada", {"a": "red roses", "b": "Ada"}),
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
        ("{n}%", "hello", Tier.LOW),
        ("score is {a}-{b}", "score is 21", None),
        ("what is {a} + {b}", "what is the time", None),
        ("what is {a} - {b}", "what is the time", None),
        ("what is {a} (-|minus) {b}", "what is the time", None),
        ("play {a} by {b}", "play stand-by-me", None),
        ("set to {a} {b}", "set to 2.5", None),
        ("is 1.0 out", "is 10 out", None),
        ("open l'{thing}", "open lamp", None),
        ("order :0 pizza", "order pizza", None),
        ("order :0 pizza", "order two large pizza", None),
        ("(hi|hello),{x}", "history lesson", None),
        ("hello,{x}", "hellos there", None),
        ("(play|播放) {x}", "player one", None),
        ("ticket #{x}", "ticket 42", None),
        ("好", "好像不行", None),
        ("是", "不是", None),
        ("播放{song}", "播放", None),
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


glue = st.sampled_from(["", " ", "-", ":", "% ", "'", ", ", "/"])
values = st.lists(st.sampled_from(["Zoë", "42", "İz", "雨"]), min_size=1, max_size=2).map(" ".join)


@given(st.lists(glue, min_size=4, max_size=4), values, values, st.sampled_from(["to", "的"]))
def test_a_slot_gives_back_what_was_put_in_it_whatever_touches_it(glues, a, b, word):
    line = "play{}{{a}}{}{word}{}{{b}}{}now".format(*glues, word=word)
    assert read(line, line.format(a=a, b=b)).slots == {"a": a, "b": b}


@given(st.text("ab.,-:%+'雨 1JC", min_size=1).filter(lambda text: Sentence(text).words))
def test_a_line_of_plain_text_matches_itself(line):
    assert read(line, line).confidence == 1


def test_many_slots_and_choices_cost_no_more_than_their_sum():
    line = " ".join(f"{{s{n}}} [la]" for n in range(20))
    assert read(f"{line} end", "end " + "la " * 49) is None


@given(st.text("ab ([|]){}#'.\\:0-雨"), st.text("ab .'\\-雨"))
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
