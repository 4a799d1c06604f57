import pytest

from ovos_context_plugin import ServiceError, Slot
from ovos_context_plugin.ovos import topics
from tests.server import FAULTS, reply, was_asked_once

FLAGGED = "interpretation.flagged_moderation"
FILES = {
    "post.intent": "post {text}",
    "refuse.intent": "post {text}",
    "tea.intent": "tea",
    "why.dialog": "That is {interpretation.flagged_moderation_categories}.",
}
BAD_VERDICTS = [
    {},
    {"results": []},
    {"results": [{"categories": {}}]},
    *({"results": [{"flagged": each, "categories": {}}]} for each in (None, 0, "false")),
    {"results": [{"flagged": False, "categories": None}]},
]


def verdict(*names):
    categories = {"spam": False, **dict.fromkeys(names, True)}
    return reply({"results": [{"flagged": bool(names), "categories": categories}]})


@pytest.fixture
def moderated(start, server):
    def moderated(**setting):
        ovos, skill = start(FILES, moderation={"url": f"{server.url}/v1", "timeout": 60, **setting})
        skill.on("post.intent", conditions=[(FLAGGED, "!=", True)])
        skill.on(
            "refuse.intent", lambda _: skill.speak_dialog("why"), conditions=[(FLAGGED, "==", True)]
        )
        skill.on("tea.intent")
        return ovos

    return moderated


def test_one_verdict_serves_a_turns_conditions_and_dialogs(moderated, server, session_id):
    ovos = moderated(model="guard", key="k")
    server.replies = [verdict("violence", "hate"), verdict()]
    assert ovos.say("tea", session_id).said == "tea"
    assert server.requests == []
    assert ovos.say("post this", session_id).said == "refuse That is hate and violence."
    assert ovos.say("post this", session_id).said == "post"
    assert [
        (each.target, each.headers["Authorization"], each.json) for each in server.requests
    ] == [("/v1/moderations", "Bearer k", {"model": "guard", "input": "post this"})] * 2


def test_a_client_cannot_bring_an_earlier_verdict_back(moderated, server):
    ovos, contexts = moderated(), []
    ovos.bus.on("ovos.utterance.handled", lambda message: contexts.append(message.context))
    server.replies = [verdict(), verdict("hate")]
    assert ovos.say("post this").said == "post"
    echoed = {key: value for key, value in contexts[-1].items() if key == topics.TURN}
    assert echoed
    assert ovos.say("post this", **echoed).said.startswith("refuse")


def test_every_guess_of_the_recogniser_is_judged(start, server):
    ovos, skill = start(moderation={"url": f"{server.url}/v1/moderations"})
    server.replies = [verdict()]
    message = ovos.message("test", {"utterances": ["post this", "toast this"]})
    assert skill.get_attribute(FLAGGED, message=message) is False
    assert [(each.target, each.json) for each in server.requests] == [
        ("/v1/moderations", {"input": "post this\ntoast this"})
    ]


@pytest.mark.parametrize(
    ("response", "words"), [*FAULTS.values(), *((reply(each), "") for each in BAD_VERDICTS)]
)
def test_conditions_stay_closed_when_the_service_fails(
    moderated, server, warnings, response, words
):
    ovos = moderated(timeout=1 if words == "in time" else 60)
    server.replies = [response]
    assert ovos.say("post this").said == ""
    assert was_asked_once(server, words)
    assert "stays closed" in warnings[0]
    assert ovos.say("tea").said == "tea"


def test_the_services_own_words_are_passed_on_without_the_key(start, server):
    ovos, skill = start(moderation={"url": f"{server.url}/v1", "key": "s3cret", "timeout": 60})
    server.replies = [reply({"error": {"message": "The key s3cret has expired"}}, 401)]
    with pytest.raises(ServiceError, match=r"status 401: The key \[hidden\] has expired$"):
        skill.get_attribute(FLAGGED, message=ovos.message("test", {"utterance": "post this"}))


@pytest.mark.parametrize("setting", [{}, "on", {"url": "nowhere"}])
def test_conditions_stay_closed_when_the_setting_is_malformed(start, setting):
    ovos, skill = start(FILES, moderation=setting)
    skill.on("post.intent", conditions=[(FLAGGED, "!=", True)])
    assert ovos.say("post this").said == ""


def test_without_an_endpoint_there_is_no_verdict(start):
    ovos, skill = start(FILES)
    skill.on("post.intent", conditions=[(FLAGGED, "==", False)])
    skill.on("tea.intent", conditions=[(FLAGGED, "!=", True)])
    assert [ovos.say(each).said for each in ("post this", "tea")] == ["", "tea"]


def test_each_answer_to_a_form_is_moderated(start, server):
    files = {"note.intent": "take a note", "what.dialog": "What?"}
    ovos, skill = start(files, moderation={"url": f"{server.url}/v1", "timeout": 60})
    skill.on("note.intent", conditions=[(FLAGGED, "==", False)], slots=[Slot("text", "what")])
    server.replies = [verdict(), verdict("hate"), verdict()]
    said = [ovos.say(each).said for each in ("take a note", "something vile", "buy milk")]
    assert (said, skill.heard["text"]) == (["What?", "What?", "note"], "buy milk")
