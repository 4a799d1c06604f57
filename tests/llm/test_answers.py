import pytest

from ovos_context_plugin import Frame, ServiceError
from ovos_context_plugin.llm.answers import without_reasoning
from tests.server import answer

THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize(
    "content",
    [
        "<think>\nHm.\n</think>\n\nIt is Paris.",
        "<think>\n\n</think>\n\nIt is Paris.",
        "<think></think>It is Paris.",
        " <THINK>Hm.</Think> It is Paris.",
        "<thinking>Hm.</thinking>It is Paris.",
        "<thought>Hm.</thought>It is Paris.",
        "[THINK]Hm.[/THINK]It is Paris.",
        "Hm.\n</think>\n\nIt is Paris.",
        "Hm, well </think> It is Paris.",
        "Hm.</think>It is Paris.",
        "<think>Hm.</think><think>Well.</think>It is Paris.",
        "<think>Hm <think>well</think> so.</think>It is Paris.",
        "<think>I end with </think> as ever. Hm.\n</think>\nIt is Paris.",
        "I began with <think> as ever. Hm.\n</think>\nIt is Paris.",
        "It is <think>Lyon? No.</think>Paris.",
        "It is Paris.\n<think>Or is it",
        "It is Paris. <think>Or is it",
    ],
)
def test_reasoning_is_removed(content):
    assert without_reasoning(content) == "It is Paris."


def test_quotes_around_the_end_of_reasoning_do_not_make_it_a_mention():
    assert without_reasoning('I will say "Paris"</think>"Paris"') == '"Paris"'


@pytest.mark.parametrize(
    "content",
    [
        "Some models write a <think> tag first.",
        "They reason between <think> and </think> tags.",
        "They reason in <think>...</think> blocks, or leave <think></think> empty.",
        "It starts with `<think>` and ends with `</think>`.",
        'The tag "</think>" ends it, as does </thinking>.',
        "Das <think> Element steht vorn.",
        "模型使用<think>标签。",
        "I think 1 < 2, said the <thinker>.",
    ],
)
def test_a_mention_of_a_tag_is_kept(content):
    assert without_reasoning(content) == content


@pytest.mark.parametrize(
    "response",
    [
        answer("<think>Hm.</think>\nIt is Paris."),
        answer("It is Paris.", reasoning="Hm.", reasoning_content="Hm."),
        answer([THINKING, text("It is "), {"type": "reasoning", "text": "Hm."}, text("Paris.")]),
        answer([text("<think>Hm."), text("</think>It is Paris.")]),
    ],
    ids=["tags", "fields", "parts", "tags across parts"],
)
def test_reasoning_is_neither_spoken_nor_remembered(start, server, llm, response):
    _, skill = start(llm=llm)
    server.replies = [response]
    for prompt in "Where?", "Why?":
        assert skill.ask_llm(prompt, within=Frame("diary", memory="persistent")) == "It is Paris."
    assert server.requests[1].chat[2] == ("assistant", "It is Paris.")


def test_a_source_that_only_the_reasoning_names_does_not_count(start, server, llm):
    _, skill = start(llm=llm)
    server.replies = [answer("<think>Hm [evidence: an atlas].</think>Paris.")]
    with pytest.raises(ServiceError, match="named no source"):
        skill.ask_llm("Where?", within=Frame("cited", cite_sources=True))
    assert server.requests[1].chat[2] == ("assistant", "Paris.")
