"""With the mixin, a skill's files mean what they mean to stock OVOS."""

import os
import subprocess
import sys

import pytest
from ovos_workshop.intents import IntentBuilder

from ovos_context_plugin import Slot, intent_handler
from ovos_context_plugin.tools.harness.assistant import PIPELINE
from tests.support import (
    Blank,
    StockBlank,
    alpha_only,
    form_skill,
    here,
    learn_near_misses,
    talk,
    write_files,
)

GATED = {"excludes_context": ["never"]}
either_way = pytest.mark.parametrize("rules", [{}, GATED], ids=["ungated", "gated"])


def slots_of(ovos, skill, utterance, *names):
    skill.heard = None
    talk(ovos, utterance)
    return [skill.heard.get(name) for name in names]


@either_way
def test_a_slot_that_touches_other_characters(ovos, load, rules):
    lines = "set volume to {a}%", "take the {a}th", "score is {a}-{b}", "sää {a}:ssä", "播放{a}"
    skill = load(Blank, {"it.intent": "\n".join(lines)})
    skill.on("it.intent", **rules)
    said = "set volume to 50%", "take the 4th", "score is 2-1", "sää Lontoo:ssä", "播放七里香"
    heard = [slots_of(ovos, skill, each, "a", "b") for each in said]
    assert heard == [["50", None], ["4", None], ["2", "1"], ["Lontoo", None], ["七里香", None]]


def test_declared_slots_read_their_part_of_a_word(ovos, load):
    lines = "score is {a}-{b}\nlamp {a} to {b}%\n我要{size}的{drink}"
    skill = load(Blank, {"it.intent": lines, "size.entity": "(大杯|大)\n小杯"})
    numbers = [Slot(name, type="number") for name in "ab"]
    skill.on("it.intent", slots=[*numbers, Slot("size"), Slot("drink")])
    said = "score is 2-2", "score is 11-1", "score is twenty-five", "lamp 5 to 5%"
    heard = [slots_of(ovos, skill, each, "a", "b") for each in said]
    assert heard == [[2, 2], [11, 1], [20, 5], [5, 5]]
    assert slots_of(ovos, skill, "我要大的奶茶", "size", "drink") == ["大杯", "奶茶"]


def test_a_near_miss_keeps_a_slot_that_touches_a_sign(ovos, load):
    skill = load(Blank, {"it.intent": "set the volume to {n}%\nturn the volume to {n}%"})
    skill.on("it.intent", **GATED)
    learn_near_misses(ovos)
    assert slots_of(ovos, skill, "set volume to 50%", "n") == ["50"]


@pytest.mark.parametrize(
    ("lang", "line", "blocked", "request_", "question", "refused"),
    [
        ("zh-CN", "播放{song}", "不要", "播放七里香", "好", "播放七里香不要"),
        ("ja-JP", "{song}をかけて", "あとで", "七里香をかけて", "はい", "あとで七里香をかけて"),
        ("ko-KR", "{song} 틀어 줘", "나중에", "七里香 틀어줘", "네", "나중에 七里香 틀어줘"),
    ],
)
def test_a_dialog_in_a_script_without_spaces(
    make_assistant, tmp_path, lang, line, blocked, request_, question, refused
):
    files = {"play.intent": line, "play.blacklist": blocked, "yes.intent": question}
    write_files(tmp_path, {f"{lang}/{name}": text for name, text in files.items()})
    ovos = make_assistant(lang=lang)
    skill = ovos.load(Blank, resources_dir=str(tmp_path))
    skill.on("play.intent", lambda message: skill.set_context("asked"), excludes_context=["asked"])
    skill.on("yes.intent", requires_context=["asked"])
    assert "play" not in talk(ovos, refused)
    assert slots_of(ovos, skill, request_, "song") == ["七里香"]
    assert talk(ovos, f"{question}。") == ["yes"]


@either_way
def test_lists_tell_where_a_slot_ends(ovos, load, rules):
    files = {"it.intent": "play {song} by {artist}", "song.entity": "stand by me"}
    skill = load(Blank, files)
    skill.on("it.intent", **rules)
    assert slots_of(ovos, skill, "play Stand by Me by Ben", "song", "artist") == [
        "Stand by Me",
        "Ben",
    ]
    assert slots_of(ovos, skill, "play Help by Ada", "song", "artist") == ["Help", "Ada"]


def test_lists_divide_a_run_of_letters(ovos, load):
    lists = {"a.entity": "我的乐队\n大杯\napple"}
    skill = load(Blank, {"it.intent": "播放{a}的{b}\n我要{a}{b}\nbuy {a}[s]", **lists})
    skill.on("it.intent", **GATED)
    said = "播放我的乐队的七里香", "我要大杯奶茶", "buy apples", "buy glass"
    heard = [slots_of(ovos, skill, each, "a", "b") for each in said]
    assert heard == [["我的乐队", "七里香"], ["大杯", "奶茶"], ["apple", None], ["glass", None]]


def test_a_piece_of_an_ordinal_is_no_number(ovos, load):
    skill = load(Blank, {"it.intent": "go to the {n}th floor"})
    skill.on("it.intent", slots=[Slot("n", type="number")])
    assert slots_of(ovos, skill, "go to the 25th floor", "n") == [25]
    assert slots_of(ovos, skill, "go to the twenty fifth floor", "n") == [None]  # not 20


def test_a_korean_blacklist_blocks_whole_words(ovos, load):
    skill = load(Blank, {"it.intent": "{song} 틀어 줘", "it.blacklist": "안"})
    skill.on("it.intent", **GATED)
    assert talk(ovos, "안녕 틀어 줘", "그거 안 틀어 줘") == ["it", ""]


@pytest.mark.parametrize("engine", ["padatious", "padacioso"])
def test_no_engine_runs_an_intent_that_its_blacklist_rules_out(make_assistant, tmp_path, engine):
    files = {"it.intent": "call {who} now", "it.blacklist": "taxi", "no.voc": "cab"}
    ovos = make_assistant(pipeline=[each.replace("padatious", engine) for each in PIPELINE])
    skill = ovos.load(Blank, resources_dir=str(write_files(tmp_path, files)))
    skill.on("it.intent", voc_blacklist=["no"])
    assert talk(ovos, "call a taxi now", "call a cab now", "call Ada now") == ["", "", "it"]


BLACKLIST = {
    "it.intent": "look up {topic}",
    "topic.blacklist": "(stuff|things)\n<vague>",
    "vague.voc": "whatnot",
}


@either_way
def test_a_blacklisted_value_fills_nothing_and_context_may(ovos, load, rules):
    skill = load(Blank, BLACKLIST)
    skill.on("it.intent", **rules)
    heard = [slots_of(ovos, skill, f"look up {each}", "topic") for each in ("Stuff", "whatnot")]
    assert heard == [[None], [None]]
    assert slots_of(ovos, skill, "look up hot stuff", "topic") == ["hot stuff"]
    skill.set_context("topic", "moths", message=here(ovos))
    assert slots_of(ovos, skill, "look up things", "topic") == ["moths"]


def test_a_form_and_a_follow_up_take_no_blacklisted_value(ovos, load):
    skill = load(Blank, {**BLACKLIST, "what.dialog": "What?"})
    skill.on("it.intent", slots=[Slot("topic", "what")], follow_up=True)
    assert talk(ovos, "look up stuff", "whatnot", "moths") == ["What?", "What?", "it"]
    assert talk(ovos, "and whatnot", "and bees") == ["", "it"]


@alpha_only
def test_a_stock_skills_gated_intent_keeps_its_blacklist(ovos, load):
    skill = load(StockBlank, BLACKLIST)
    skill.register_intent_file("it.intent", lambda m: setattr(skill, "heard", m.data), **GATED)
    assert slots_of(ovos, skill, "look up stuff", "topic") == [None]


def test_an_empty_list_takes_nothing_until_the_skill_adds_to_it(ovos, load):
    skill = form_skill(load, Slot("seat", "which"), files={"seat.entity": "# to come\n\n"})
    assert talk(ovos, "book it", "window") == ["which?", "which?"]
    skill.register_vocabulary("window", "seat")
    assert slots_of(ovos, skill, "window", "seat") == ["window"]


def test_an_empty_list_closes_only_a_declared_slot(ovos, load):
    lists = dict.fromkeys(("seat.entity", "place.entity"), "#\n##")
    skill = load(Blank, {"sit.intent": "sit at {seat}", "rain.intent": "rain in {place}", **lists})
    skill.on("sit.intent", slots=[Slot("seat")])
    skill.on("rain.intent", follow_up=True)
    assert slots_of(ovos, skill, "sit at anything", "seat") == [None]
    heard = [slots_of(ovos, skill, each, "place") for each in ("rain in Oslo", "and Bergen")]
    assert heard == [["Oslo"], ["Bergen"]]


FAULTY = {
    "hello.intent": "# greetings\nhello\n(hi|hey\nhowdy <absent>\ngood <loop>\ngood <part>",
    "part.voc": "(morning|<late>)\nnoon]",
    "late.voc": "evening",
    "loop.voc": "<loop>",
    "bye.voc": "bye\n(ciao",
    "name.rx": "(?P<who>\ncall (?P<who>.*)",
    "latin.intent": b"s\xed",
}


class Faulty(Blank):
    @intent_handler("hello.intent", voc_blacklist=["absent"])
    def hello(self, message):
        self.speak("hello")

    @intent_handler(IntentBuilder("bye").require("bye"))
    def bye(self, message):
        self.speak("bye")

    @intent_handler("untranslated.intent", slots=[Slot("x", "untranslated")])
    @intent_handler("latin.intent")
    def other(self, message): ...


def test_a_faulty_line_or_a_missing_file_is_logged_and_the_rest_loads(ovos, load, warnings):
    load(Faulty, FAULTY)
    said = talk(ovos, "hello", "good morning", "good evening", "bye")
    assert said == ["hello", "hello", "hello", "bye"]
    hello, other = (
        f"test_files.py:{each.__code__.co_firstlineno}" for each in (Faulty.hello, Faulty.other)
    )
    assert sorted(line.rpartition("/")[2][:48] for line in warnings) == sorted(
        each[:48]
        for each in [
            "hello.intent:3: left out: missing ')' in '(hi|hey'",
            "hello.intent:4: left out: <absent> needs a file named absent.voc",
            "hello.intent:5: left out: <loop> needs a file named loop.voc",
            "part.voc:2: left out: unmatched ']' in 'noon]'",
            "loop.voc:1: left out: <loop> leads back to itself",
            "bye.voc:2: left out: missing ')' in '(ciao'",
            "name.rx:1: left out: bad regular expression '(?P<who>'",
            "latin.intent:1: left out: this file must be saved as UTF-8",
            f"{hello}: absent.voc is missing or empty in en-US",
            f"{other}: untranslated.intent is missing or empty in en-US",
            f"{other}: latin.intent is missing or empty in en-US",
        ]
    )


@pytest.mark.parametrize(
    ("line", "data", "said"),
    [
        ("hi {first-name}", {"first-name": "Ada"}, "hi Ada"),
        ("hi {first-name} {last name}.", {}, "hi."),
        ("I <3 {a}", {"a": "O'Neil & co>"}, "I <3 O'Neil & co›"),
        ("hi {first name} and {2nd}", {"first name": "Ada", "2nd": "Bo"}, "hi Ada and Bo"),
        ("{a-b:.1f} {n:0{w}} {class}", {"a-b": 0.25, "n": 7, "w": 3, "class": "x"}, "0.2 007 x"),
        ("{a-b[0]} {{ a-b }}", {"a-b": "xy"}, "x xy"),
    ],
)
def test_a_dialog_takes_any_placeholder_that_ovos_does(load, line, data, said):
    assert load(Blank, {"hi.dialog": line}).dialog_renderer.render("hi", data) == said


IN_ASCII = """
import locale, sys
from ovos_context_plugin.tools.harness.assistant import Assistant
from ovos_context_plugin.tools.harness.assistant import PIPELINE
from tests.support import Blank

assert locale.getpreferredencoding() not in ("UTF-8", "utf-8")
with Assistant() as ovos:
    skill = ovos.load(Blank, resources_dir=sys.argv[1])
    skill.on("it.intent", voc_blacklist=["no"])
    skill.register_entity_file("kind.entity")
    assert ovos.say("un caf\\xe9 cr\\xe8me").said == "it"
    assert skill.heard["kind"] == "cr\\xe8me"
"""


def test_accented_files_load_under_an_ascii_locale(tmp_path):
    files = {"it.intent": "un café {kind}", "kind.entity": "crème", "no.voc": "thé"}
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", IN_ASCII, write_files(tmp_path, files)]
    done = subprocess.run(command, env=os.environ | ascii_only, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
