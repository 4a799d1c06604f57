from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from threading import Event, current_thread

import pytest
from ovos_bus_client.message import Message
from ovos_utils.fakebus import FakeBus
from ovos_workshop.decorators.killable import killable_intent
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill
from ovos_workshop.skills.converse import ConversationalSkill
from ovos_workshop.skills.fallback import FallbackSkill

from ovos_context_plugin import ContextMixin, adds_context, intent_handler, removes_context
from ovos_context_plugin.tools.harness.assistant import PIPELINE
from tests.support import EXAMPLES, YES_NO, Blank, before_alpha, here

FILES = {**YES_NO, "go.voc": "go"}
GO = IntentBuilder("go").require("go")


def value(ovos, skill, key, session_id=None, **options):
    return skill.get_context(key, message=here(ovos, session_id), **options)


def test_reading_back(ovos, load):
    skill, seen = load(Blank, FILES), []

    def handler(message):
        skill.set_context("word", "Tea")
        skill.set_context("flag")
        skill.set_cross_skill_context("word", "shared")
        seen.extend(map(skill.get_context, ["word", "flag", "unset"]))
        seen.extend([skill.get_context("word", scope="shared"), skill.get_context("unset", 0)])

    skill.on(GO, handler)
    ovos.say("go")
    assert seen == ["Tea", True, None, "shared", 0]


def test_a_handler_reads_the_key_that_opened_it_on_its_last_turn(ovos, load):
    skill = load(Blank, FILES)
    skill.on(GO, lambda _: skill.speak(skill.get_context("key")), requires_context=["key"])
    skill.set_context("key", "read", turns_remaining=1, message=here(ovos))
    assert ovos.say("go").speech == ["go", "read"]
    assert value(ovos, skill, "key") is None


def test_removing_and_clearing_leave_the_rest(ovos, load):
    skill, other = load(Blank, FILES), load(Blank, {}, "other")
    for owner, key in (skill, "a"), (skill, "b"), (other, "a"):
        owner.set_context(key, "x", message=here(ovos))
    skill.set_cross_skill_context("a", "x", message=here(ovos))
    skill.remove_context("a", message=here(ovos))
    assert [value(ovos, skill, key) for key in "ab"] == [None, "x"]
    skill.on(GO, lambda _: skill.clear_context())
    ovos.say("go")
    ovos.say("anything")
    assert value(ovos, skill, "b") is None
    assert value(ovos, other, "a") == value(ovos, skill, "a", scope="shared") == "x"


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("scope", ["private", "shared"])
def test_decorators_in_any_order(ovos, load, order, scope):
    def handler(self, message):
        self.speak(str([self.get_context(key, scope=scope) for key in ("old", "new")]))

    decorators = [
        intent_handler(GO, requires_context=[{"key": "old", "scope": scope}]),
        adds_context("new", "N", scope=scope),
        lambda method: removes_context("old", scope=scope)(
            removes_context("new", scope=scope)(method)
        ),
    ]
    for index in order:
        handler = decorators[index](handler)
    skill = load(type("Stacked", (Blank,), {"handler": handler, "__module__": __name__}), FILES)
    setter = skill.set_context if scope == "private" else skill.set_cross_skill_context
    setter("old", "O", message=here(ovos))
    assert ovos.say("go").said == "['O', None]"
    assert [value(ovos, skill, key, scope=scope) for key in ("old", "new")] == [None, "N"]


def test_decorators_do_nothing_when_the_handler_raises(ovos, load):
    class Failing(Blank):
        @intent_handler(GO)
        @adds_context("new")
        @removes_context("old")
        def go(self):
            raise RuntimeError("spilt")

    skill = load(Failing, FILES)
    skill.set_context("old", message=here(ovos))
    assert "spilt" in ovos.say("go").errors[0]
    assert [value(ovos, skill, key) for key in ("old", "new")] == [True, None]


def nested(depth, work):
    return nested(depth - 1, work) if depth else work()


def on_a_thread(work):
    with ThreadPoolExecutor() as pool:
        return pool.submit(work).result()


@pytest.mark.parametrize("route", ["deep", "thread", "beside another message"])
def test_a_write_lands_in_the_conversation_that_caused_it(ovos, load, route):
    skill = load(Blank, FILES)

    def helper(other_message):
        skill.set_context("key")

    routes = {
        "deep": lambda message: nested(50, lambda: skill.set_context("key")),
        "thread": lambda message: on_a_thread(lambda: skill.set_context("key", message=message)),
        "beside another message": lambda _: helper(here(ovos)),
    }
    skill.on(GO, routes[route])
    skill.on("yes.intent", requires_context=["key"])
    ovos.say("go", "hall")
    assert [ovos.say("yes", room).said for room in (ovos.session_id, "hall")] == ["", "yes"]


def test_a_thread_that_names_no_conversation_cannot_write_into_another_rooms(ovos, load):
    skill = load(Blank, FILES)
    skill.on(GO, lambda _: on_a_thread(lambda: skill.set_context("key")))
    assert "pass message=" in ovos.say("go", "hall").errors[0]
    assert value(ovos, skill, "key", "default") is None


def test_a_scheduled_event_writes_into_its_conversation(ovos, load, tmp_path):
    from ovos_bus_client.util.scheduler import EventScheduler  # noqa: PLC0415

    scheduler = EventScheduler(ovos.bus, str(tmp_path / "schedule.json"))
    skill, turn_is_over, fired = load(Blank, FILES), Event(), Event()

    def later():
        turn_is_over.wait(20)
        skill.set_context("key")
        fired.set()

    skill.on(GO, lambda _: nested(20, lambda: skill.schedule_event(later, 0.2)))
    skill.on("yes.intent", requires_context=["key"])
    try:
        ovos.say("go")
        turn_is_over.set()
        assert fired.wait(20)
    finally:
        scheduler.shutdown()
    assert [ovos.say("yes", room).said for room in ("hall", ovos.session_id)] == ["", "yes"]


@pytest.mark.parametrize("words", ["stop", "stop everything"])
def test_stop_clears_private_context_in_that_conversation(ovos, load, words):
    class Stubborn(Blank):
        clear_context_on_stop = False

    skills = [load(Blank, FILES), load(Blank, {}, "idle"), load(Stubborn, {}, "stubborn")]
    skills[0].on(GO, lambda _: [skill.set_context("key") for skill in skills])
    skills[0].on("yes.intent", requires_context=["key"])
    skills[0].set_cross_skill_context("key", message=here(ovos))
    ovos.say("go")
    ovos.say("go", "hall")
    ovos.say(words)
    assert ovos.say("yes").said == ""
    assert [value(ovos, skill, "key") for skill in skills] == [None, None, True]
    assert value(ovos, skills[0], "key", scope="shared") is True
    assert ovos.say("yes", "hall").said == "yes"


def test_on_a_fallback_skill(ovos, load):
    class Fallback(ContextMixin, FallbackSkill):
        on = Blank.on

        def initialize(self):
            self.register_fallback(self.offer, 50)

        def can_answer(self, message):
            return True

        @adds_context("offered")
        def offer(self, message):
            self.speak("shall I search?")
            return True

    load(Fallback, FILES).on("yes.intent", requires_context=["offered"])
    assert [ovos.say("yes").said for _ in range(2)] == ["shall I search?", "yes"]
    assert ovos.say("yes", "hall").said == "shall I search?"


def test_on_a_conversational_skill(ovos, load):
    class Talker(ContextMixin, ConversationalSkill):
        on = Blank.on

        def can_converse(self, message):
            return message.data["utterances"] == ["chat"]

        def converse(self, message):
            nested(20, lambda: self.set_context("chatted", turns_remaining=1))
            return True

    skill = load(Talker, FILES)
    skill.on(GO)
    skill.on("yes.intent", requires_context=["chatted"])
    assert [ovos.say(each).said for each in ("go", "chat", "yes", "yes")] == ["go", "", "yes", ""]


def test_beside_get_response(ovos, load):
    skill = load(Blank, FILES)

    def ask(message):
        skill.set_context("before", turns_remaining=2)
        skill.set_context("name", skill.get_response("who", wait=False))

    skill.on(GO, ask)
    skill.on("yes.intent", requires_context=["before", "name"])
    ovos.say("go")
    assert ovos.say("yes").said == ""
    assert [ovos.say("yes").said for _ in range(2)] == ["yes", ""]
    assert value(ovos, skill, "name") == "yes"


@before_alpha
def test_an_older_core_is_sent_the_legacy_messages(ovos, load):
    skill, sent = load(Blank), []
    for topic in "add_context", "remove_context":
        ovos.bus.on(topic, lambda message: sent.append(message.data))
    skill.set_context("Key", "word", "from", message=here(ovos))
    skill.remove_context("Key", message=here(ovos))
    names = {"context": "test_skillKey", "key": "Key"}
    assert sent == [{**names, "word": "word", "origin": "from"}, names]


@before_alpha
def test_the_converse_poll_is_declined(ovos, load):
    load(Blank)
    pong = ovos.bus.wait_for_response(
        ovos.message("test.skill.converse.ping"), "skill.converse.pong"
    )
    assert pong.data == {"skill_id": "test.skill", "can_handle": False}


def test_without_the_plugin_gates_stay_closed_and_one_line_says_why(
    make_assistant, session_id, warnings
):
    ovos = make_assistant(pipeline=[stage for stage in PIPELINE if "context" not in stage])
    ovos.load(EXAMPLES / "tea")
    ovos.load(EXAMPLES / "greeting")
    assert ovos.say("tea", session_id).dialogs == ["ask_milk"]
    assert ovos.say("yes", session_id).said == ""
    assert len(warnings) == 1
    assert "ovos-context-pipeline-plugin-high" in warnings[0] and "mycroft.conf" in warnings[0]


def test_a_skill_on_its_own_reads_what_it_wrote():
    skill = Blank(bus=FakeBus(), skill_id="alone")
    skill.set_context("key", "value")
    assert skill.get_context("key") == "value"
    skill.default_shutdown()


def test_reloading_the_plugin_leaves_one_that_works(ovos):
    ovos.load(EXAMPLES / "tea")
    plugins = ovos.service.pipeline_plugins
    plugins["ovos-context-pipeline-plugin"] = type(ovos.plugin)(ovos.bus)
    pings = []
    ovos.bus.on("ovos.context.hello", pings.append)
    ovos.bus.emit(Message("ovos.context.ping"))
    assert len(pings) == 1
    assert [ovos.say(each).dialogs for each in ("tea", "yes", "no")][-1] == ["milk"]


def test_the_mixin_must_come_first():
    with pytest.raises(TypeError, match="ContextMixin before"):
        type("Backwards", (OVOSSkill, ContextMixin), {})


def test_a_thread_under_a_satellites_event_does_not_write_to_the_device(ovos, load):
    skill = load(Blank)
    skill.add_event("bell.rang", lambda: on_a_thread(lambda: skill.set_context("key")))
    ovos.bus.emit(ovos.message("bell.rang", session_id="porch"))
    assert value(ovos, skill, "key", "default") is None


def test_a_decorator_under_a_killable_handler(ovos, load):
    threads = []

    class Skill(ContextMixin, OVOSSkill):
        @killable_intent()
        @intent_handler(GO)
        @adds_context("key")
        def go(self, message):
            threads.append(current_thread())
            has_run.set()

    has_run, skill = Event(), load(Skill, FILES)
    ovos.say("go")
    assert has_run.wait(30)
    threads[0].join()
    assert value(ovos, skill, "key") is True


class Steps(ContextMixin, OVOSSkill):
    @intent_handler("yes.intent", requires_context=[{"key": "step", "value": "one"}])
    @adds_context("step", "two")
    def one(self):
        self.speak("one")

    @intent_handler("yes.intent", requires_context=[{"key": "step", "value": "two"}])
    @removes_context("step")
    def two(self):
        self.speak("two")

    @intent_handler("yes.intent")
    def otherwise(self):
        self.speak("otherwise")


def test_handlers_with_different_gates_share_a_file(ovos, load):
    skill = load(Steps, FILES)
    skill.set_context("step", "one", message=here(ovos))
    turns = [ovos.say("yes") for _ in range(3)]
    assert [(each.said, each.intent) for each in turns] == [
        ("one", "test.skill:yes"),
        ("two", "test.skill:yes.two"),
        ("otherwise", "test.skill:yes.otherwise"),
    ]
    skill.disable_intent("yes.intent")
    assert ovos.say("yes").said == ""
    skill.enable_intent("yes.intent")
    assert ovos.say("yes").said == "otherwise"


def test_handlers_with_the_same_gates_may_not(load):
    class Twice(Steps):
        @intent_handler("yes.intent")
        def again(self): ...

    with pytest.raises(ValueError, match=r"two handlers take yes\.intent"):
        load(Twice, FILES)
