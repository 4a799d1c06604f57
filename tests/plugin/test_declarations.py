"""A skill's declarations, when they do not reach the plugin once each and in order."""

import gc
import json
import os
import weakref
from pathlib import Path
from threading import RLock, Thread

import pytest
from ovos_bus_client.message import Message
from ovos_utils.fakebus import FakeBus
from ovos_workshop.intents import IntentBuilder

from ovos_context_plugin import Slot
from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.tap import Tap, one_per_bus, tap_on
from ovos_context_plugin.plugin import declarations
from tests.support import EXAMPLES, YES_NO, Blank, here, learn_near_misses


@pytest.fixture
def skill(ovos, load):
    skill = load(Blank, YES_NO)
    skill.set_context("asked", message=here(ovos))
    return skill


def held_back(monkeypatch, skill, work):
    """The messages that the skill would have sent to the plugin during `work`."""
    held = []
    with monkeypatch.context() as patch:
        link = skill._context_runtime.link
        patch.setattr(link, "send", lambda *sent: held.append(topics.envelope(*sent)))
        work()
    return [Message.deserialize(message.serialize()) for message in held]


def overheard(ovos, topic):
    messages = []
    ovos.bus.on(topic, messages.append)
    return messages


def test_only_the_answer_to_the_latest_request_counts(ovos, skill):
    answers = overheard(ovos, topics.DECLARATION)
    for name in "yes", "no":
        skill.on(f"{name}.intent", requires_context=["asked"])
        ovos.get_ready()
    skill.disable_intent("yes.intent")
    ovos.get_ready()
    for message in answers[::-1]:
        ovos.bus.emit(message)
    assert [ovos.say(each).said for each in ("yes", "no")] == ["", "no"]


@pytest.mark.parametrize("end", ["skill", "plugin"])
def test_a_lost_announcement_is_made_good_when_either_end_reconnects(ovos, skill, monkeypatch, end):
    ovos.get_ready()
    held_back(monkeypatch, skill, lambda: skill.on("yes.intent", requires_context=["asked"]))
    assert ovos.say("yes").said == ""
    {"skill": skill._context_runtime.link._ping, "plugin": ovos.plugin._queries.say_hello}[end]()
    assert ovos.say("yes").said == "yes"


def test_the_last_words_of_an_earlier_load_change_nothing(ovos, load, skill, monkeypatch):
    skill.on("yes.intent", requires_context=["asked"])
    ovos.get_ready()
    (withdrawal,) = held_back(monkeypatch, skill, lambda: skill.disable_intent("yes.intent"))
    skill.default_shutdown()
    load(Blank, YES_NO).on("yes.intent", requires_context=["asked"])
    ovos.bus.emit(withdrawal)
    assert ovos.say("yes").said == "yes"


def test_a_skill_that_never_answers_holds_up_one_turn_and_keeps_its_intents(
    ovos, skill, monkeypatch, warnings
):
    monkeypatch.setattr(declarations, "_ANSWER_SECONDS", 0.01)
    skill.on("yes.intent", requires_context=["asked"])
    ovos.get_ready()
    tap_on(ovos.bus).drop(skill._context_runtime._listeners)
    skill._context_runtime.announce()
    assert [ovos.say("yes").said for _ in range(2)] == ["yes", "yes"]
    assert warnings == ["Still waiting for the intents of test.skill"]


def test_a_new_load_ends_a_cut_dialog_but_keeps_what_it_has_written(ovos, load, skill):
    skill.set_context("mode", "old", message=here(ovos))
    dispatch = ovos.message("test.skill:cut", {"utterance": "cut"})
    dispatch.context["skill_id"] = "test.skill"
    ovos.bus.emit(dispatch)
    skill.default_shutdown()
    new = load(Blank, YES_NO)
    new.set_context("mode", "new", message=here(ovos))
    new.on("yes.intent", requires_context=["asked"])
    ovos.get_ready()
    assert ovos.context == {"test.skill:mode": "new"}


def test_keywords_match_while_adapt_is_still_registering_them(ovos, skill, monkeypatch):
    monkeypatch.setattr(skill._context_runtime.registry, "_send_intent", lambda *intent: None)
    skill.on(IntentBuilder("agree").require("yes").build())
    said = [ovos.say(each).said for each in ("yes", "yes please", "yes we have no bananas")]
    assert said == ["agree", "agree", ""]


def test_vocabulary_crosses_the_bus_only_when_it_has_changed(ovos, load):
    answers = overheard(ovos, topics.DECLARATION)
    skill = load(Blank, {**YES_NO, "town.entity": "Faro"})
    skill.on("yes.intent", slots=[Slot("town")])
    ovos.get_ready()
    skill.register_vocabulary("crimson", "colour")
    skill.disable_intent("yes.intent")
    ovos.get_ready()
    sent = [json.dumps(each.data) for each in answers]
    assert [sum(word in each for each in sent) for word in ("Faro", "crimson")] == [1, 1]


def test_an_intent_added_while_all_are_being_declared_is_kept(ovos, skill, monkeypatch):
    registry = skill._context_runtime.registry

    def enabled_until_now():
        monkeypatch.undo()
        enabled = registry._enabled()
        skill.on("yes.intent", requires_context=["asked"])
        return enabled

    monkeypatch.setattr(registry, "_enabled", enabled_until_now)
    skill._context_runtime.announce()
    ovos.get_ready()
    assert ovos.say("yes").said == "yes"


class InterruptedLock:
    """Lets other work in at each point where a waiting thread could take the lock."""

    def __init__(self, work):
        self._lock, self._work, self._depth = RLock(), work, 0

    def __enter__(self):
        self._lock.acquire()
        self._depth += 1

    def __exit__(self, *error):
        if self._depth == 1:
            self._work()
        self._depth -= 1
        self._lock.release()


@pytest.mark.parametrize(
    ("example", "talk", "ending"),
    [
        ("tea", ["tea", "yes please", "no"], "Here is your tea with milk."),
        ("pizza", ["order a large pizza", "ham", "2", "yes"], "Ordered: 2 large with ham."),
        ("weather", ["weather in Lisbon", "and tomorrow", "what about Porto"], "Porto, tomorrow"),
    ],
)
def test_a_skill_that_declares_all_again_in_mid_match_loses_no_turn(ovos, example, talk, ending):
    skill = ovos.load(EXAMPLES / example)
    ovos.get_ready()

    def declare_anew():
        known = ovos.plugin.declarations.skills[skill.skill_id]
        known.intents, known.parts = {}, {}
        skill._context_runtime.announce()
        ovos.plugin.catch_up()

    ovos.plugin.catalog.lock = InterruptedLock(declare_anew)
    assert [ovos.say(each).said for each in talk][-1].startswith(ending)


def test_near_misses_are_learnt_again_only_when_the_lines_change(ovos, load, tmp_path):
    skill = load(Blank, {"again.intent": "read the next chapter\nread me another chapter"})
    skill.on("again.intent", requires_context=["reading"])
    skill.set_context("reading", message=here(ovos))
    learn_near_misses(ovos)
    ovos.plugin.catalog.near.close()
    skill._context_runtime.announce()
    assert ovos.say("read me the next chapter").said == "again"
    skill.default_shutdown()
    skill = load(Blank, {"again.intent": "read the news\nopen me the next chapter list"})
    skill.on("again.intent", requires_context=["reading"])
    assert ovos.say("read me the next chapter").said == ""


def test_a_near_miss_model_and_its_folder_go_with_the_last_intent_that_has_them(ovos, load):
    cache = Path(os.environ["XDG_CACHE_HOME"], "mycroft/context_near_misses")
    (orphan := cache / "of an uninstalled skill").mkdir(parents=True)
    os.utime(orphan, (0, 0))
    skills = [load(Blank, {"again.intent": "read the next chapter"}, name) for name in "ab"]
    for skill in skills:
        skill.on("again.intent", requires_context=["reading"])
    learn_near_misses(ovos)
    (network,) = (weakref.ref(each.network) for each in ovos.plugin.catalog.near._models.values())
    left = []
    for skill in skills:
        skill.default_shutdown()
        learn_near_misses(ovos)
        gc.collect()
        left.append((len(list(cache.iterdir())), network() is not None))
    assert left == [(1, True), (0, False)]


def test_a_disabled_intent_keeps_its_near_misses(ovos, load):
    skill = load(Blank, {"again.intent": "read the next chapter\nread me another chapter"})
    skill.on("again.intent", requires_context=["reading"])
    skill.set_context("reading", message=here(ovos))
    learn_near_misses(ovos)
    skill.disable_intent("again.intent")
    learn_near_misses(ovos)
    ovos.plugin.catalog.near.close()
    skill.enable_intent("again.intent")
    assert ovos.say("read me the next chapter").said == "again"


def test_a_skill_that_is_collected_while_the_tap_is_made_deadlocks_nothing():
    first, second, made = FakeBus(), FakeBus(), []

    def make(bus):
        if bus is first:
            shared(second)  # as a skill's __del__ would, on this very thread
        made.append(Tap(bus))
        return made[-1]

    shared = one_per_bus(make)
    thread = Thread(target=shared, args=[first], daemon=True)
    thread.start()
    thread.join(60)
    assert len(made) == 2
