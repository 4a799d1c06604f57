import re
import time
import traceback

import pytest

from ovos_context_plugin import Frame, ServiceError
from tests.server import FAULTS, answer, reply, was_asked_once
from tests.support import EXAMPLES, here

DIARY = Frame("diary", memory="persistent")
CITED = Frame("cited", memory="persistent", cite_sources=True)
BAD_ANSWERS = {
    "no choice": (reply({"choices": []}), "not a chat completion"),
    "a list": (reply([]), "not a chat completion"),
    "a number": (answer(7), "not a chat completion"),
    "half a character": (answer("\ud800"), "not a chat completion"),
    "null": (answer(None), "empty answer"),
    "only a mark": (answer(" [evidence: x] "), "empty answer"),
    "bare parts": (answer(["Fine."]), "not a chat completion"),
    "a part without text": (answer([{"type": "text", "text": 7}]), "not a chat completion"),
    "no parts": (answer([]), "empty answer"),
    "only reasoning": (answer("<think>Hm.</think>"), "empty answer"),
    "unclosed reasoning": (answer("<think>Hm, the"), "empty answer"),
    "only a reasoning field": (answer("", reasoning_content="Hm."), "empty answer"),
    "out of tokens while reasoning": (answer("Hm, the", "length"), "cut off"),
    "a refusal": (answer(None, refusal="Not\ns3cret"), r"a refusal: Not \[hidden\]$"),
    "a refusal part": (answer([{"type": "refusal", "refusal": "No."}]), "a refusal: No.$"),
    "out of tokens": (answer("It is", "length"), "cut off"),
}


def test_without_a_frame_only_the_prompt_is_sent_and_it_stays_text(start, server, llm):
    ovos, skill = start(llm=llm, **{"global": {"pin": "1234"}})
    ovos.say("good morning")
    assert skill.ask_llm("Say {global.pin} é") == "Fine."
    (request,) = server.requests
    assert (request.method, request.target) == ("POST", "/v1/chat/completions")
    assert request.headers["Authorization"] == "Bearer s3cret"
    system = (
        "Your answer will be read aloud, so write plain sentences.\n"
        "Answer in the language with the tag en-US."
    )
    assert request.json == {
        "model": "tiny",
        "messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": "Say {global.pin} é"},
        ],
    }


@pytest.mark.parametrize(
    "frames",
    [
        {"Terse": {"depth": "shallow", "max_tokens": 9, "temperature": 0, "language": "gl"}},
        'context Terse { depth: shallow max_tokens: 9 temperature: 0 language: "gl" }',
    ],
)
def test_a_frame_from_the_settings(start, server, llm, frames):
    _, skill = start(llm=llm, frames=frames)
    skill.ask_llm("Hello", within="Terse")
    sent = server.requests[0].json
    assert "tag gl." in sent.pop("messages")[0]["content"]
    assert sent == {"model": "tiny", "max_tokens": 9, "temperature": 0, "reasoning_effort": "low"}
    with pytest.raises(ValueError, match=r"test\.skill: .* no frame 'Long'"):
        skill.ask_llm("Hello", within="Long")


def test_the_language_is_that_of_the_request(start, server, llm):
    ovos, skill = start(llm=llm)
    skill.ask_llm("Olá", message=ovos.message("test", {"lang": "pt-PT"}, "hall"))
    assert "tag pt-PT." in server.requests[0].chat[0][1]


def test_one_instant_is_sent_in_the_named_zone_and_audited(start, server, llm, monkeypatch):
    ovos, skill = start(llm=llm)
    audits, frame = [], Frame("planner", now="Asia/Tokyo")
    ovos.bus.on("ovos.context.llm.audit", lambda message: audits.append(message.data))
    monkeypatch.setattr(time, "time", lambda: 1_900_000_000.5)
    skill.ask_llm("When?", within=frame)
    skill.ask_llm("When?", within=frame, now="America/Lima")
    assert [each.chat[0][1].splitlines()[-1] for each in server.requests] == [
        "It is now 2030-03-18T02:46:40+09:00 in the time zone Asia/Tokyo.",
        "It is now 2030-03-17T12:46:40-05:00 in the time zone America/Lima.",
    ]
    assert [(each["frame"]["name"], each["captured_utc"], each["zone"]) for each in audits] == [
        ("planner", "2030-03-17T17:46:40+00:00", zone) for zone in ("Asia/Tokyo", "America/Lima")
    ]
    assert re.match(r"\d{4}[a-z]", audits[0]["tzdb_version"])
    assert not re.search("When|s3cret", str(audits))
    with pytest.raises(ValueError, match="IANA"):
        skill.ask_llm("When?", now="Lima")


def test_the_example_hears_other_skills_in_this_conversation_only(start, server, llm, session_id):
    ovos, _ = start(llm=llm)
    ovos.load(EXAMPLES / "people")
    ovos.load(EXAMPLES / "explain")
    ovos.say("who is Ada Lovelace", "hall")
    ovos.say("who is Marie Curie", session_id)
    assert ovos.say("explain her work", session_id).said == "Fine."
    assert server.requests[0].chat[1:] == [
        ("user", "who is Marie Curie"),
        ("assistant", "Marie Curie was a physicist and chemist."),
        ("user", "explain her work"),
    ]


def test_the_example_without_a_model(ovos):
    ovos.load(EXAMPLES / "explain")
    turn = ovos.say("explain rainbows")
    assert (turn.dialogs, turn.errors) == (["no_model"], [])


@pytest.mark.parametrize("memory", ["session", "ephemeral", "none"])
def test_a_turn_in_progress_is_not_sent_twice(start, server, llm, memory):
    ovos, skill = start({"hi.intent": "hi there"}, llm=llm)
    skill.on("hi.intent", lambda _: skill.ask_llm("Hi there!", Frame("f", memory=memory)))
    ovos.say("hi there")
    ovos.say("hi there")
    earlier = [("user", "hi there"), ("assistant", "hi")] if memory == "session" else []
    assert server.requests[1].chat[1:] == [*earlier, ("user", "Hi there!")]


def test_persistent_memory_follows_the_user_until_they_are_forgotten(start, server, llm):
    def told(prompt, room, frame=DIARY, **identity):
        message = here(ovos, room)
        message.context |= {"user_id": "ana", "tenant_id": "a", **identity}
        skill.ask_llm(prompt, within=frame, message=message)
        return message, [text for _, text in server.requests[-1].chat[1:-1]]

    ovos, skill = start(llm=llm, trust_identity=True)
    told("I keep bees", "den")
    ovos, skill = start(llm=llm, trust_identity=True)
    message, earlier = told("What do I keep?", "hall")
    assert earlier == ["I keep bees", "Fine."]
    assert told("And I?", "hall", user_id="bob")[1] == []
    assert told("And I?", "hall", tenant_id="b")[1] == []
    assert told("And here?", "hall", Frame("other", memory="persistent"))[1] == []
    skill.forget_user(message=message)
    assert told("What do I keep?", "hall")[1] == []


def test_an_answer_that_arrives_after_the_user_was_forgotten_is_not_kept(start, server, llm):
    def forget_first(handler):
        skill.forget_user(message=here(ovos))
        handler.wfile.write(answer("Fine."))

    ovos, skill = start(llm=llm)
    ovos.say("hello")
    server.replies = [forget_first, answer("Fine.")]
    assert skill.ask_llm("I keep bees", within=DIARY) == "Fine."
    ovos.say("hello")
    for prompt in "What do I keep?", "Really?":
        skill.ask_llm(prompt, within=DIARY)
    assert [text for _, text in server.requests[-1].chat[1:-1]] == ["What do I keep?", "Fine."]


def test_memory_is_trimmed_to_the_newest_whole_exchanges(start, server, llm):
    _, skill = start(llm=llm | {"memory_chars": 2 * len("oneFine.") + 7})
    for prompt in "one", "two", "six", "ten":
        skill.ask_llm(prompt, within=DIARY)
    said = [text for _, text in server.requests[-1].chat[1:]]
    assert said == ["two", "Fine.", "six", "Fine.", "ten"]


def test_an_uncited_answer_is_asked_for_once_more_and_then_refused(start, server, llm):
    _, skill = start(llm=llm)
    server.replies = [answer("Blue."), answer("Blue [evidence: ...].")]
    with pytest.raises(ServiceError, match="named no source"):
        skill.ask_llm("The sea?", within=CITED)
    assert len(server.requests) == 2
    server.replies = [answer("Blue."), answer("Blue [Evidence: Tyndall [2]], mostly.")]
    assert skill.ask_llm("The sky?", within=CITED) == "Blue, mostly."
    first, second = (each.chat for each in server.requests[2:])
    assert first[1:] == [("user", "The sky?")]
    assert second[:-1] == [*first, ("assistant", "Blue.")]
    assert "[evidence:" in first[0][1] and "[evidence:" in second[-1][1]


@pytest.mark.parametrize("fault", FAULTS | BAD_ANSWERS)
def test_a_fault_is_one_clear_error_and_leaves_memory_as_it_was(start, server, llm, fault):
    response, words = (FAULTS | BAD_ANSWERS)[fault]
    _, skill = start(llm=llm | {"timeout": 1 if words == "in time" else 60})
    server.replies = [response]
    with pytest.raises(ServiceError, match=words) as caught:
        skill.ask_llm("Lost", within=DIARY)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
    assert caught.value.status == (int(fault) if fault.isdigit() else None)
    assert was_asked_once(server, words)
    assert skill._context_runtime.settings.storage.owners() == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, "cannot be reached"),
        ({"url": "localhost:8080"}, "must start with http"),
        ({"url": "http://me:s3cret@127.0.0.1/v1"}, "user or password"),
        ({"key": "s3cret\n"}, "key must be"),
        ({"timeout": "soon"}, "timeout must be"),
        ({"api_key": "s3cret"}, "takes only"),
    ],
)
def test_a_bad_setting(start, refusing_url, change, fault):
    _, skill = start(llm={"url": refusing_url, **change})
    with pytest.raises(ServiceError, match=fault) as caught:
        skill.ask_llm("Hello")
    assert "s3cret" not in str(caught.value)
