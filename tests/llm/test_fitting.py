import time
from dataclasses import replace

import pytest

from ovos_context_plugin import Frame, ServiceError
from tests.llm import models
from tests.llm.models import refusal, serving
from tests.server import answer

FULL = Frame("full", depth="shallow", max_tokens=50, temperature=0.2)
AS_GIVEN = {"max_tokens": 50, "temperature": 0.2, "reasoning_effort": "low"}
NO_EFFORT = {"max_tokens": 50, "temperature": 0.2}
ONLY_A_LIMIT = {"max_completion_tokens": 50}
TAKEN = {
    models.openai_plain: (2, NO_EFFORT),
    models.openai_reasoning: (3, ONLY_A_LIMIT | {"reasoning_effort": "low"}),
    models.openai_with_one_effort: (4, ONLY_A_LIMIT),
    models.openai_without_system: (5, ONLY_A_LIMIT),
    models.ollama_plain: (2, NO_EFFORT),
    models.ollama_thinking: (1, AS_GIVEN),
    models.older_ollama_thinking: (2, NO_EFFORT),
    models.llama_cpp: (1, AS_GIVEN),
}
"""How many requests the first call takes, and the fields of the last."""


def fields(request):
    return {name: each for name, each in request.json.items() if name not in ("model", "messages")}


@pytest.fixture
def skill(start, llm):
    return start(llm=llm)[1]


@pytest.mark.parametrize("model", TAKEN)
def test_a_frame_works_and_then_costs_one_request(skill, server, model):
    server.replies = [serving(model)]
    count, taken = TAKEN[model]
    assert [skill.ask_llm("Where?", within=FULL) for _ in range(2)] == ["Paris."] * 2
    assert [fields(each) for each in server.requests[count - 1 :]] == [taken] * 2


@pytest.mark.parametrize("model", TAKEN)
def test_a_limit_on_tokens_holds(skill, server, model):
    server.replies = [serving(model)]
    for limit in 3, 0:
        with pytest.raises(ServiceError, match="cut off by a limit on tokens"):
            skill.ask_llm("Where?", within=replace(FULL, max_tokens=limit))


def test_refused_instructions_go_to_the_first_user_message(skill, server):
    server.replies = [serving(models.openai_without_system)]
    for prompt in "Where?", "Why?":
        skill.ask_llm(prompt, within=Frame("diary", memory="persistent"))
    instructions = server.requests[0].chat[0][1]
    first = ("user", f"{instructions}\n\nWhere?")
    assert server.requests[-1].chat == [first, ("assistant", "Paris."), ("user", "Why?")]


def test_a_refused_value_does_not_cost_other_frames_theirs(skill, server):
    server.replies = [serving(models.openai_with_one_effort)]
    skill.ask_llm("Where?", within=FULL)
    server.requests.clear()
    skill.ask_llm("Where?", within=Frame("f", depth="standard", max_tokens=70, temperature=1))
    assert [fields(each) for each in server.requests] == [
        {"max_completion_tokens": 70, "reasoning_effort": "medium", "temperature": 1}
    ]


def test_what_one_model_refuses_is_still_sent_to_another(start, server, other_server, llm):
    server.replies = [serving(models.openai_reasoning)]
    start(llm=llm)[1].ask_llm("Where?", within=FULL)
    server.replies = [answer("Paris.")]
    for change in {"model": "large"}, {"url": other_server.url}:
        start(llm=llm | change)[1].ask_llm("Where?", within=FULL)
    assert [fields(each.requests[-1]) for each in (server, other_server)] == [AS_GIVEN] * 2


def test_a_limit_is_not_lost_when_another_server_takes_the_address(skill, server):
    server.replies = [serving(models.openai_reasoning)]
    skill.ask_llm("Where?", within=FULL)
    server.replies = [serving(models.ollama_thinking)]
    for fault in "ignores the limit", "cut off by a limit":
        with pytest.raises(ServiceError, match=fault):
            skill.ask_llm("Where?", within=replace(FULL, max_tokens=3))


@pytest.mark.parametrize(
    ("message", "status", "count"),
    [
        ("max_tokens is too large: 50", 400, 1),
        ("the request exceeds the available context size", 400, 1),
        ("The GPU's temperature is too high", 503, 1),
        ("Cannot read the prompt 'what is the temperature'", 400, 2),
        ("'max_tokens' or 'max_completion_tokens' is too large", 400, 2),
    ],
)
def test_another_fault_is_an_error_and_teaches_nothing(skill, server, message, status, count):
    server.replies = [refusal(message, status=status)]
    with pytest.raises(ServiceError, match=message):
        skill.ask_llm("Where?", within=FULL)
    assert len(server.requests) == count
    server.replies = [answer("Paris.")]
    skill.ask_llm("Where?", within=FULL)
    assert fields(server.requests[-1]) == AS_GIVEN


def test_all_requests_share_one_timeout(skill, server, monkeypatch):
    def refuse_in_35_seconds(handler):
        monkeypatch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 35)
        serving(models.openai_reasoning)(handler)

    server.replies = [refuse_in_35_seconds]
    with pytest.raises(ServiceError, match="in time"):
        skill.ask_llm("Where?", within=FULL)
    assert len(server.requests) == 2
