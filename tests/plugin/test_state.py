"""The context stays true whoever edits a session, and whatever the clocks say."""

import time

import pytest
from ovos_bus_client.session import Session, SessionManager
from ovos_plugin_manager.templates.pipeline import IntentHandlerMatch, PipelinePlugin
from ovos_workshop.intents import IntentBuilder

from ovos_context_plugin import PLUGIN_ID, Slot
from ovos_context_plugin.context.entry import MAX_VALUE_BYTES, Entry
from ovos_context_plugin.ovos.tap import tap_on
from ovos_context_plugin.tools.harness.assistant import PIPELINE
from tests.support import YES_NO, Blank, StockBlank, StockTea, alpha_only, form_skill, here, talk

FILES = {**YES_NO, "go.voc": "go", "location.voc": "Oslo"}
GO = IntentBuilder("go").require("go")
STOCK_PIPELINE = [stage for stage in PIPELINE if PLUGIN_ID not in stage]
KEY = "test.skill:asked"


@pytest.fixture
def asker(ovos, load):
    """A skill whose "yes" has been opened in a turn."""
    skill = load(Blank, FILES)
    skill.on(IntentBuilder("ask").require("no"), lambda _: skill.set_context("asked"))
    skill.on("yes.intent", requires_context=["asked"])
    assert talk(ovos, "no", "yes") == ["ask", "yes"]
    return skill


def add_stage(ovos, match):
    """Another pipeline plugin, which comes first."""
    plugin = type("Other", (PipelinePlugin,), {"match": staticmethod(match)})(ovos.bus)
    ovos.service.pipeline_plugins["other"] = plugin
    SessionManager.default_session.pipeline = ["other", *PIPELINE]
    ovos.sessions[ovos.session_id]["pipeline"] = ["other", *PIPELINE]


def with_its_method(session):
    session.remove_intent_context("asked", owner_id="test.skill")


def from_its_dict(session):
    session.intent_context.pop(KEY)


def from_the_message(context):
    context["session"]["intent_context"][KEY] = None


@alpha_only
@pytest.mark.parametrize("chain", ["utterance_plugins", "metadata_plugins"])
def test_a_transformers_removal_stands(ovos, asker, monkeypatch, chain):
    def transform(*given):
        from_the_message(given[-1])
        return given if len(given) > 1 else given[0]

    with monkeypatch.context() as patch:
        patch.setattr(getattr(ovos.service, chain), "transform", transform)
        assert ovos.say("yes").said == ""
    assert talk(ovos, "yes", "no", "yes") == ["", "ask", "yes"]


@alpha_only
@pytest.mark.parametrize("remove", [with_its_method, from_its_dict])
@pytest.mark.parametrize("get_session", ["own", "copy"])
@pytest.mark.parametrize("match_type", ["other:go", "other.request"])
def test_a_removal_in_another_plugins_updated_session_stands(
    ovos, load, asker, remove, get_session, match_type
):
    load(StockBlank, FILES, "other").on(IntentBuilder("go").require("go"))
    ovos.bus.on("other.request", lambda message: ovos.bus.emit(message.forward("other:go")))

    def match(utterances, lang, message):
        if utterances == ["go"]:
            session = {"own": SessionManager.get, "copy": Session.from_message}[get_session](
                message
            )
            remove(session)
            return IntentHandlerMatch(match_type, {}, "other", "go", updated_session=session)
        return None

    add_stage(ovos, match)
    ovos.say("go")
    assert talk(ovos, "yes", "yes") == ["", ""]
    assert ovos.context == {}


@alpha_only
def test_a_removal_by_a_stage_that_matches_nothing_stands(ovos, asker):
    add_stage(ovos, lambda _words, _lang, message: with_its_method(SessionManager.get(message)))
    assert ovos.say("yes").said == ""


@alpha_only
def test_an_intent_transformers_removal_stands(ovos, asker, monkeypatch):
    def transform(match):
        match.updated_session = Session.deserialize(here(ovos).context["session"])
        with_its_method(match.updated_session)
        return match

    with monkeypatch.context() as patch:
        patch.setattr(ovos.service.intent_plugins, "transform", transform)
        assert ovos.say("yes").said == "yes"
    assert ovos.say("yes").said == ""


@alpha_only
def test_a_clients_null_removes_the_key(ovos, asker):
    session = here(ovos).context["session"] | {"intent_context": {KEY: None}}
    assert [ovos.say("yes", session=session).said, ovos.say("yes").said] == ["", ""]


@alpha_only
def test_a_null_that_a_client_only_sends_back_removes_nothing(ovos, asker):
    asker.on(GO, lambda _: asker.remove_context("asked"))
    ovos.say("go")
    stale = here(ovos).context["session"]
    asker.set_context("asked", message=here(ovos))
    assert ovos.say("yes", session=stale).said == "yes"


@pytest.fixture
def direct(ovos, load):
    """Run ``set_intent_context`` in a stock handler; with no arguments, remove the key."""
    stock, skill, wishes = load(StockBlank, FILES, "stock"), load(Blank, FILES), []
    skill.on("yes.intent", requires_context=[{"key": "k", "scope": "shared"}])

    def handler(message):
        session, wish = SessionManager.get(message), wishes.pop()
        edit = session.set_intent_context if wish else session.remove_intent_context
        edit("k", scope="shared", **wish)

    def direct(**wish):
        wishes.append(wish)
        assert talk(ovos, "go") == ["go"]

    stock.on(IntentBuilder("go").require("go"), handler)
    return direct


@alpha_only
def test_a_handler_may_set_a_removed_key_again_for_less_long(ovos, direct):
    direct(expires_at=time.time() + 300)
    direct()
    direct(expires_at=time.time() + 30)
    assert ovos.say("yes").said == "yes"


@alpha_only
def test_a_handler_may_shorten_a_life(ovos, direct, pass_time):
    ends = time.time() + 30
    direct(expires_at=ends + 270)
    direct(expires_at=ends)
    pass_time(31)
    assert ovos.say("yes").said == ""
    direct(expires_at=ends + 300, turns_remaining=9)
    direct(expires_at=ends + 300, turns_remaining=1)
    assert talk(ovos, "yes", "yes") == ["yes", ""]


@alpha_only
@pytest.mark.parametrize("yes", ["yes.intent", IntentBuilder("yes").require("yes")])
@pytest.mark.parametrize(
    ("gate", "said"),
    [("requires_context", ["", "go", "yes"]), ("excludes_context", ["yes", "go", ""])],
)
def test_a_client_without_the_stages_keeps_stock_gates(ovos, load, yes, gate, said):
    skill = load(StockBlank, FILES)
    skill.on(IntentBuilder("go").require("go"), lambda _: skill.set_context("asked"))
    skill.on(
        yes if isinstance(yes, str) else IntentBuilder("yes").require("yes"), **{gate: ["asked"]}
    )
    ovos.say("gibberish", "served")
    ovos.sessions["old"] = Session("old", pipeline=STOCK_PIPELINE).serialize()
    assert [ovos.say(each, "old").said for each in ("yes", "go", "yes")] == said
    listed = ovos.bus.wait_for_response(ovos.message("ovos.intent.list")).data["intents"]
    assert {each["intent_name"] for each in listed} == {"go", "yes"}


@alpha_only
def test_an_engine_that_keeps_a_gated_intent_takes_no_doubtful_reply_for_it(ovos, load):
    skill = load(StockBlank, FILES)
    skill.on(IntentBuilder("go").require("go"), lambda _: skill.set_context("asked"))
    skill.on(IntentBuilder("yes").require("yes"), requires_context=["asked"])
    assert talk(ovos, "go", "not sure", "yup") == ["go", "", "yes"]


@alpha_only
def test_stock_code_reads_a_key_that_adapt_must_not_see(ovos, load, asker):
    stock, seen = load(StockBlank, FILES, "stock"), []

    def look(message):
        for session in SessionManager.get(message), Session.from_message(message):
            seen.append(session.intent_context["location"]["value"])

    stock.on(IntentBuilder("go").require("go"), look)
    stock.on(IntentBuilder("weather").require("location").require("no").require("go"))
    asker.set_cross_skill_context("location", "Faro", message=here(ovos))
    add_stage(ovos, lambda _words, _lang, message: look(message))
    for session in (
        SessionManager.default_session.pipeline,
        ovos.sessions[ovos.session_id]["pipeline"],
    ):
        session.insert(3, session.pop(0))  # after the high stage
    assert talk(ovos, "go") == ["go"]
    assert seen == ["Faro"] * 4


def test_a_shared_key_spelled_like_a_private_one_is_not_it(ovos, load):
    skill, other = load(Blank, FILES, "b.x"), load(Blank, FILES, "other")
    skill.on("yes.intent", requires_context=["armed"])
    skill.on("no.intent", excludes_context=["armed"])
    other.on(GO, lambda _: other.set_cross_skill_context("b_xarmed"))
    assert talk(ovos, "go", "yes", "no") == ["go", "", "no"]
    assert skill.get_context("armed", message=here(ovos)) is None
    assert skill.get_context("b_xarmed", scope="shared", message=here(ovos)) is True


@pytest.mark.parametrize("jump", [-3600, -100, 100, 3600])
def test_setting_the_clock_changes_no_lifetime(ovos, asker, set_clock, pass_time, jump):
    pass_time(60)
    set_clock(jump)
    assert talk(ovos, "yes", "yes") == ["yes", "yes"]
    pass_time(61)
    assert ovos.say("yes").said == ""


@pytest.mark.parametrize("turns_between", [0, 1])
def test_setting_the_clock_back_revives_nothing(ovos, asker, set_clock, pass_time, turns_between):
    stale = here(ovos).context["session"]
    pass_time(121)
    for _ in range(turns_between):
        assert ovos.say("yes", session=stale).said == ""
    set_clock(-3600)
    assert (
        ovos.say("yes", **({"session": stale} if ovos.session_id == "default" else {})).said == ""
    )
    assert ovos.say("yes").said == ""


def test_a_form_outlives_a_jump_of_the_clock(ovos, load, set_clock):
    skill = form_skill(load, Slot("guests", "how_many", type="number"))
    ovos.say("book it")
    set_clock(86_400)
    assert talk(ovos, "two") == ["book"]
    assert skill.get_attribute("history.utterances", message=here(ovos))[0] == "book it"


def test_time_asleep_counts(ovos, asker, set_clock, monkeypatch):
    awake = time.clock_gettime
    asleep = {time.CLOCK_BOOTTIME: 3600}
    monkeypatch.setattr(time, "clock_gettime", lambda clock: awake(clock) + asleep.get(clock, 0))
    set_clock(3600)
    assert ovos.say("yes").said == ""


@pytest.mark.parametrize("hog_is_first", [True, False])
@pytest.mark.parametrize("scope", ["private", "shared"])
@pytest.mark.parametrize(("count", "size"), [(6, MAX_VALUE_BYTES - 9), (1030, 1)])
def test_whoever_overfills_pays(ovos, load, hog_is_first, scope, count, size):
    door, hog = load(Blank, FILES), load(Blank, {}, "hog")
    door.on("yes.intent", excludes_context=[{"key": "locked", "scope": scope}])
    write = {"private": Blank.set_context, "shared": Blank.set_cross_skill_context}[scope]

    def fill():
        runtime = hog._context_runtime
        for number in range(count):
            key = f"k{number}" if scope == "shared" else f"hog:k{number}"
            runtime.link.write(ovos.session_id, key, Entry.checked("x" * size), "hog")

    def lock():
        write(door, "locked", ttl=60, message=here(ovos))

    for step in (fill, lock) if hog_is_first else (lock, fill):
        step()
    assert 1 < len(ovos.context) < count
    assert door.get_context("locked", scope=scope, message=here(ovos)) is True


def test_a_shared_key_spelled_like_a_private_one_is_no_keyword_and_outlives_it(ovos, load):
    skill, other = load(Blank, FILES, "b.x"), load(Blank, FILES, "other")
    skill.on(IntentBuilder("yes").require("yes").require("armed"))
    other.set_cross_skill_context("b_xarmed", "theirs", message=here(ovos))
    assert ovos.say("yes").said == ""
    skill.on(GO, lambda _: skill.remove_context("armed"))
    skill.on("no.intent", lambda _: skill.set_context("armed"))
    assert talk(ovos, "go", "no", "go") == ["go", "no", "go"]
    assert ovos.context == {"b_xarmed": "theirs"}


def test_an_old_copy_from_another_client_revives_nothing_after_the_clock_goes_back(
    make_assistant, set_clock, pass_time
):
    ovos = make_assistant()
    ovos.load(StockTea)
    ovos.say("tea")
    stale = here(ovos).context["session"]
    pass_time(130)
    assert talk(ovos, "yes", "yes") == ["", ""]
    set_clock(-3600)
    assert ovos.say("yes", session=stale).said == ""


@alpha_only
def test_a_client_may_open_a_gate_for_one_turn_again_and_again(ovos, asker):
    for _ in range(3):
        entries = {KEY: {"value": None, "turns_remaining": 1}}
        session = here(ovos).context["session"] | {"intent_context": entries}
        assert ovos.say("yes", session=session).said == "yes"
    assert ovos.say("yes").said == ""


@alpha_only
def test_a_handler_may_set_a_removed_key_again_just_as_it_was(ovos, direct):
    ends = time.time() + 300
    for wish, said in ({"expires_at": ends}, "yes"), ({}, ""), ({"expires_at": ends}, "yes"):
        direct(**wish)
        assert ovos.say("yes").said == said


@alpha_only
@pytest.mark.parametrize("remove", [with_its_method, from_its_dict])
@pytest.mark.parametrize("order", [1, -1])
def test_a_removal_by_a_handler_that_calls_another_stands(ovos, load, asker, remove, order):
    stock = load(StockBlank, FILES, "stock")
    stock.add_event("inner", lambda: None, "mycroft.skill.handler")
    steps = (
        lambda message: remove(SessionManager.get(message)),
        lambda message: ovos.bus.emit(message.forward("inner")),
    )
    stock.on(IntentBuilder("go").require("go"), lambda m: [step(m) for step in steps[::order]])
    assert talk(ovos, "go", "yes") == ["go", ""]


@alpha_only
def test_a_plugin_with_stop_in_its_name_stops_nothing(ovos, asker):
    data = {"pipeline_id": "bus-stops"}
    ovos.bus.emit(ovos.message("ovos.intent.matched", data))
    assert ovos.say("yes").said == "yes"


def test_a_form_that_the_turn_has_disabled_asks_nothing(ovos, load):
    skill = form_skill(load, Slot("guests", "how_many", type="number"), files=FILES)
    skill.on(GO, lambda _: skill.disable_intent("book.intent"))
    assert talk(ovos, "book it", "go") == ["how_many?", "go"]


def test_no_topic_has_two_of_the_plugins_listeners(ovos):
    assert max(map(len, tap_on(ovos.bus)._handlers.values())) == 1
