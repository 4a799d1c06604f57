import json

import pytest
from ovos_workshop.intents import IntentBuilder

from tests.llm.persona import with_persona
from tests.server import reply
from tests.support import Blank, StockBlank, StockTea, alpha_only, here

pytestmark = alpha_only

CURIE = [("user", "who is Marie Curie"), ("assistant", "Marie Curie was a physicist and chemist.")]


@pytest.fixture
def start(make_assistant, tmp_path, server, session_id):
    def start(**options):
        chunk = json.dumps({"choices": [{"delta": {"content": "Twice."}, "finish_reason": None}]})
        stream = f"data: {chunk}\n\ndata: [DONE]\n\n".encode()
        server.replies = [reply(stream, Content_Type="text/event-stream")]
        engine = {"api_url": server.url, "model": "tiny"}
        ovos = with_persona(make_assistant, tmp_path, engine, **options)
        ovos.session_id = session_id
        return ovos

    return start


def shared_context(request):
    return json.loads(request.chat[0][1].splitlines()[-1])


def test_the_persona_has_heard_this_conversation_and_no_other(start, server):
    ovos = start(system_prompt="Be kind.")
    ovos.say("who is Marie Curie")
    ovos.say("where was she born")
    ovos.say("where was Ada Lovelace born", "hall")
    assert ovos.say("did she win prizes").said == "Twice."
    ovos.say("really")
    first, second = server.requests
    assert first.chat[0][1].startswith("Be kind.\n")
    assert shared_context(first) == {"place": "Warsaw"}
    born = ("user", "where was she born"), ("assistant", "Marie Curie was born in Warsaw.")
    assert first.chat[1:] == [*CURIE, *born, ("user", "did she win prizes")]
    assert second.chat[1:] == [*first.chat[1:], ("assistant", "Twice."), ("user", "really")]
    assert b"Ada" not in first.body + second.body


def test_private_keys_and_their_legacy_spellings_stay_private(start, server):
    ovos = start()
    ovos.load(StockTea, "stock.tea")
    skill = ovos.load(Blank, "test.skill")
    ovos.say("tea")
    ovos.say("yes")
    skill.set_context("pin", "1234", message=here(ovos))
    ovos.bus.emit(ovos.message("add_context", {"context": "test_skillCode", "word": "5678"}))
    skill.set_cross_skill_context("essay", "long " * 500, message=here(ovos))
    skill.set_cross_skill_context("raining", message=here(ovos))
    ovos.say("did she win prizes")
    assert {"stock.tea:Milk", "test.skill:pin", "test_skillCode"} <= set(ovos.context)
    assert shared_context(server.requests[0]) == {"raining": True}


def test_a_legacy_spelling_does_not_outlive_the_key_of_a_skill_with_no_intents(start, server):
    ovos = start()
    quiet = ovos.load(StockBlank, "quiet.skill")
    skill = ovos.load(Blank, "test.skill")
    intent = IntentBuilder("note").require("note")
    skill.register_vocabulary("note", "note")
    skill.on(intent.build(), lambda message: quiet.set_context("Pin", "1234", turns_remaining=1))
    ovos.say("note")
    assert "quiet.skill:Pin" in ovos.context
    for _ in range(3):
        ovos.say("did she win prizes")
    assert [b"1234" in request.body for request in server.requests] == [False] * 3


def test_faded_context_and_history_over_the_budget_are_not_told(start, server, pass_time):
    ovos = start(memory_chars=10)
    ovos.say("where was Marie Curie born")
    pass_time(10 * 60)
    ovos.say("did she win prizes")
    assert server.requests[0].chat == [("user", "did she win prizes")]


def test_the_next_person_in_the_room_does_not_get_the_history(start, server):
    ovos = start(settings={"trust_identity": True})
    ovos.say("who is Marie Curie", user_id="ana")
    for user in "bob", "ana":
        query = ovos.message("ovos.persona.query", {"persona_id": "Sage", "utterance": "and"})
        query.context["user_id"] = user
        ovos.bus.emit(query)
    told = [[each for each in request.chat if each[0] != "system"] for request in server.requests]
    assert told == [[("user", "and")], [*CURIE, ("user", "and")]]
