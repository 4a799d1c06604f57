"""A skill's declarations, when they do not reach the plugin once each and in order."""

from threading import RLock, Thread

import pytest
from ovos_bus_client.message import Message
from ovos_utils.fakebus import FakeBus
from ovos_workshop.intents import IntentBuilder

from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.tap import Tap, one_per_bus
from ovos_context_plugin.skill.registry import Registry
from tests.support import EXAMPLES, YES_NO, Blank, here


@pytest.fixture
def skill(ovos, load):
    skill = load(Blank, YES_NO)
    skill.set_context("asked", message=here(ovos))
    return skill


def held_back(monkeypatch, skill, work):
    """The declarations that `work` would have sent."""
    held = []
    with monkeypatch.context() as patch:
        patch.setattr(skill._link, "send", lambda *sent: held.append(topics.envelope(*sent)))
        work()
    return [Message.deserialize(message.serialize()) for message in held]


def test_declarations_that_arrive_backwards_leave_the_newest(ovos, skill, monkeypatch):
    def declare():
        skill.on("yes.intent", requires_context=["asked"])
        skill.on("no.intent", requires_context=["asked"])
        skill.disable_intent("no.intent")

    for message in reversed(held_back(monkeypatch, skill, declare)):
        ovos.bus.emit(message)
    assert [ovos.say(each).said for each in ("yes", "no")] == ["yes", ""]


def test_a_lost_declaration_is_made_good_at_the_next(ovos, skill, monkeypatch):
    held_back(monkeypatch, skill, lambda: skill.on("yes.intent", requires_context=["asked"]))
    skill.on("no.intent", requires_context=["asked"])
    assert ovos.say("yes").said == "yes"


@pytest.mark.parametrize("end", ["skill", "plugin"])
def test_a_lost_declaration_is_made_good_when_either_end_reconnects(ovos, skill, monkeypatch, end):
    held_back(monkeypatch, skill, lambda: skill.on("yes.intent", requires_context=["asked"]))
    assert ovos.say("yes").said == ""
    {"skill": skill._link._ping, "plugin": ovos.plugin._host.say_hello}[end]()
    assert ovos.say("yes").said == "yes"


@pytest.mark.parametrize("succeeds", [None, "an older one"])
def test_a_late_declaration_from_a_process_that_is_gone_changes_nothing(
    ovos, skill, monkeypatch, succeeds
):
    (empty,) = held_back(monkeypatch, skill, skill._registry.declare_all)
    late = topics.envelope(topics.DECLARE, empty.data | {"writer": "gone", "succeeds": succeeds})
    skill.on("yes.intent", requires_context=["asked"])
    skill.on("no.intent", lambda _: ovos.bus.emit(late), requires_context=["asked"])
    with monkeypatch.context() as patch:
        patch.setattr(skill._registry, "declare_all", lambda: None)  # or that would mend it
        assert [ovos.say(each).said for each in ("no", "yes")] == ["no", "yes"]


def test_the_last_words_of_an_earlier_load_change_nothing(ovos, load, skill, monkeypatch):
    skill.on("yes.intent", requires_context=["asked"])
    (withdrawal,) = held_back(monkeypatch, skill, lambda: skill.disable_intent("yes.intent"))
    skill.default_shutdown()
    load(Blank, YES_NO).on("yes.intent", requires_context=["asked"])
    ovos.bus.emit(withdrawal)
    assert ovos.say("yes").said == "yes"


def test_a_new_load_ends_a_cut_dialog_but_keeps_what_it_has_written(ovos, load, skill, monkeypatch):
    skill.set_context("mode", "old", message=here(ovos))
    dispatch = ovos.message("test.skill:cut", {"utterance": "cut"})
    dispatch.context["skill_id"] = "test.skill"
    ovos.bus.emit(dispatch)
    skill.default_shutdown()
    with monkeypatch.context() as patch:
        patch.setattr(Registry, "declare_again", lambda *request: None)
        new = load(Blank, YES_NO)
        new.set_context("mode", "new", message=here(ovos))
    new.on("yes.intent", requires_context=["asked"])
    assert ovos.context == {"test.skill:mode": "new"}


def test_keywords_match_while_adapt_is_still_registering_them(ovos, skill, monkeypatch):
    monkeypatch.setattr(skill._engines, "add", lambda *intent: None)
    skill.on(IntentBuilder("agree").require("yes").build())
    said = [ovos.say(each).said for each in ("yes", "yes please", "yes we have no bananas")]
    assert said == ["agree", "agree", ""]


def test_a_running_skill_takes_over_from_a_dead_one_that_was_heard_first(ovos, load):
    dead = {"skill_id": "test.skill", "writer": "gone", "number": 99, "clears_on_stop": True}
    ovos.bus.emit(topics.envelope(topics.DECLARE, dead))
    skill = load(Blank, YES_NO)
    skill.on("yes.intent", requires_context=["asked"])
    skill.set_context("asked", message=here(ovos))
    assert ovos.say("yes").said == "yes"


def test_requests_that_one_answer_covers_get_one_answer(ovos, skill, monkeypatch):
    requests = []
    ovos.bus.on(topics.REDECLARE, requests.append)

    def declare():
        for name in "yes", "no", "yes":
            skill.on(f"{name}.intent", requires_context=["asked"])

    def deliver():
        for message in after_gaps:
            ovos.bus.emit(message)

    after_gaps = held_back(monkeypatch, skill, declare)[1::2]
    assert len(held_back(monkeypatch, skill, deliver)) == 1
    assert len(requests) == 2


def test_an_intent_added_while_all_are_being_declared_is_kept(ovos, skill, monkeypatch):
    def enabled_until_now():
        monkeypatch.undo()
        enabled = skill._registry._enabled()
        skill.on("yes.intent", requires_context=["asked"])
        return enabled

    monkeypatch.setattr(skill._registry, "_enabled", enabled_until_now)
    skill._registry.declare_all()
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
    ovos.plugin.catalog.lock = InterruptedLock(skill._registry.declare_all)
    assert [ovos.say(each).said for each in talk][-1].startswith(ending)


def test_near_misses_are_learnt_again_only_when_the_lines_change(ovos, load, tmp_path):
    skill = load(Blank, {"again.intent": "read the next chapter\nread me another chapter"})
    skill.on("again.intent", requires_context=["reading"])
    skill.set_context("reading", message=here(ovos))
    ovos.plugin.catalog.near.wait()
    ovos.plugin.catalog.near.close()
    skill._registry.declare_all()
    assert ovos.say("read me the next chapter").said == "again"
    skill.default_shutdown()
    skill = load(Blank, {"again.intent": "read the news\nopen me the next chapter list"})
    skill.on("again.intent", requires_context=["reading"])
    assert ovos.say("read me the next chapter").said == ""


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
