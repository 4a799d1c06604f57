"""Opt in with OVOS_CONTEXT_TEST_LLM, the base URL of an OpenAI-compatible server of your own."""

import os

import pytest

from ovos_context_plugin import Frame, ServiceError
from tests.llm.persona import with_persona
from tests.support import EXAMPLES, alpha_only

URL = os.environ.get("OVOS_CONTEXT_TEST_LLM")
MODEL = os.environ.get("OVOS_CONTEXT_TEST_MODEL", "default")
LLM = {"url": URL, "model": MODEL, "timeout": 240}

pytestmark = pytest.mark.skipif(not URL, reason="OVOS_CONTEXT_TEST_LLM is not set")


def test_the_server_takes_a_frames_fields(start):
    _, skill = start(llm=LLM)
    frame = Frame("f", language="en", depth="shallow", max_tokens=300, temperature=0, now="UTC")
    assert "Paris" in skill.ask_llm("What is the capital of France?", within=frame)


@pytest.mark.parametrize("limit", [0, 3])
def test_running_out_of_tokens_is_noticed(start, limit):
    _, skill = start(llm=LLM)
    with pytest.raises(ServiceError, match="cut off"):
        skill.ask_llm("Tell a long story.", within=Frame("f", max_tokens=limit, temperature=0))


def test_the_servers_own_words_are_passed_on(start):
    _, skill = start(llm=LLM | {"url": f"{URL}/nowhere"})
    with pytest.raises(ServiceError, match=r"status 404: .*\w"):
        skill.ask_llm("Hello")


def test_persistent_memory_reaches_the_model(start):
    _, skill = start(llm=LLM)
    frame = Frame("f", memory="persistent", max_tokens=300, temperature=0)
    skill.ask_llm("My cat is called Biscuit. Say OK.", within=frame)
    assert "Biscuit" in skill.ask_llm("What is my cat called?", within=frame)


def test_session_memory_reaches_the_model(start):
    ovos, skill = start(llm=LLM)
    ovos.load(EXAMPLES / "people")
    ovos.say("who is Marie Curie")
    frame = Frame("f", memory="session", max_tokens=300, temperature=0)
    assert "Curie" in skill.ask_llm("What was her name?", within=frame)


@alpha_only
def test_the_persona_knows_who_a_skill_spoke_of(make_assistant, tmp_path):
    engine = {"api_url": URL, "model": MODEL, "temperature": 0, "max_tokens": 40}
    ovos = with_persona(make_assistant, tmp_path, engine)
    ovos.say("who is Marie Curie")
    assert "Curie" in ovos.say("tell me her full name").said
