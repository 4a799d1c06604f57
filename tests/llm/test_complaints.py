import traceback
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin import ServiceError
from ovos_context_plugin.llm.complaints import quoted
from tests.llm.models import refusal
from tests.server import reply

KEY = "sk-proj-Zq81/vT+4mXw0bFcA"
URL = "http://127.0.0.1/gw/7f3a9c0e51d2b8466/v1?code=p%40ss+phr4se&b4re"
LLAMA_CPP = {"code": 400, "message": "Too long", "type": "exceed_context_size_error", "n_ctx": 2048}
SHAPES = {
    "OpenAI and Ollama": (refusal("No model", status=404), "answered with status 404: No model"),
    "llama.cpp": (reply({"error": LLAMA_CPP}, 400), "answered with status 400: Too long"),
    "Ollama's own API": (reply({"error": "Busy"}, 503), "answered with status 503: Busy"),
    "a message": (reply({"message": "Busy"}, 503), "answered with status 503: Busy"),
    "a detail": (reply({"detail": "Busy"}, 503), "answered with status 503: Busy"),
    "other JSON": (reply({"why": ["é"]}, 422), 'answered with status 422: {"why": ["é"]}'),
    "text": (reply(b"404 page not found\n", 404), "answered with status 404: 404 page not found"),
    "a web page": (reply(b"\n<html><h1>Bad Gateway</h1>", 502), "answered with status 502"),
    "nothing": (reply(status=500), "answered with status 500"),
    "in a success": (refusal("Out of credit", status=200), "sent an error: Out of credit"),
    "in a choice": (
        reply({"choices": [{"message": {"content": "It is"}, "error": {"message": "Lost"}}]}),
        "sent an error: Lost",
    ),
    "with the key": (refusal("Bad s3cret", status=401), "answered with status 401: Bad [hidden]"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_servers_own_words_are_passed_on(start, server, llm, shape):
    response, words = SHAPES[shape]
    _, skill = start(llm=llm)
    server.replies = [response]
    with pytest.raises(ServiceError) as caught:
        skill.ask_llm("Hello")
    assert str(caught.value) == f"{server.url} {words}"
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "echo",
    [
        KEY,
        f"'Bearer%20{quote(KEY, safe='')}'",
        "\0".join(KEY),
        "sk-proj-*************bFcA.",
        "sk-...bFcA,",
        "sk-proj-Zq81...",
        "bFcA",
        "an***er",
        URL,
        "/gw/7f3a9c0e51d2b8466/v1/chat/completions",
        "7f3a9c0e51d2b8466",
        "code=p%40ss+phr4se",
        "p@ss",
        "phr4se",
        "b4re",
    ],
)
def test_a_secret_is_hidden_in_whole_or_in_part(echo):
    assert quoted(f"Bad code {echo} given", URL, KEY) == "Bad code [hidden] given"


@pytest.mark.parametrize("key", [None, "", "k", "sk-no-key-required"])
def test_a_token_key_leaves_the_words_alone(key):
    words = "thinking is required, see https://docs.example/keys..."
    assert quoted(words, "http://127.0.0.1/v1/?v=1", key) == words


def test_a_key_is_hidden_before_the_line_is_cut():
    assert quoted(f"{'a' * 291} {KEY} and more", URL, KEY) == f"{'a' * 291} [hidd..."


@given(st.text(st.characters()), st.integers(1, 400))
def test_any_words_become_one_short_printable_line(text, times):
    line = quoted(f"\x1b[2J\r\n\u202e\ud800{text}" * times, URL, KEY)
    assert line.isprintable()
    assert len(line) <= 300
