"""Stand-ins for model servers, which refuse and ignore what the real ones do, in their words.

Ollama 0.12 and 0.24 and llama.cpp b9222 were observed. OpenAI's words are from users' reports.
"""

from tests.server import answer, reply

TOKENS = 20
"""The length of each stand-in's answer."""


def serving(model):
    """A reply for `Server.replies`."""
    return lambda handler: handler.wfile.write(model(handler.server.requests[-1].json))


def refusal(message, param=None, status=400):
    error = {"message": message, "type": "invalid_request_error", "param": param, "code": None}
    return reply({"error": error}, status)


def _up_to(limit, content="Paris.", **fields):
    if limit is not None and limit < TOKENS:
        return answer("", "length", limit)
    return answer(content, tokens=TOKENS, **fields)


def openai_plain(body):
    if "reasoning_effort" in body:
        return refusal("Unrecognized request argument supplied: reasoning_effort")
    return _up_to(body.get("max_completion_tokens", body.get("max_tokens")), refusal=None)


def openai_reasoning(body):
    if "max_tokens" in body:
        return refusal(
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead.",
            "max_tokens",
        )
    if body.get("temperature", 1) != 1:
        return refusal(
            f"Unsupported value: 'temperature' does not support {body['temperature']} with this "
            "model. Only the default (1) value is supported.",
            "temperature",
        )
    return _up_to(body.get("max_completion_tokens"), refusal=None)


def openai_with_one_effort(body):
    if body.get("reasoning_effort", "medium") != "medium":
        return refusal(
            f"Unsupported value: 'reasoning_effort' does not support '{body['reasoning_effort']}' "
            "with this model. Supported values are: 'medium'.",
            "reasoning_effort",
        )
    return openai_reasoning(body)


def openai_without_system(body):
    if body["messages"][0]["role"] == "system":
        return refusal(
            "Unsupported value: 'messages[0].role' does not support 'system' with this model.",
            "messages[0].role",
        )
    return openai_plain(body) if "reasoning_effort" in body else openai_reasoning(body)


def ollama_thinking(body):
    return _up_to(body.get("max_tokens") or None, reasoning="Hm.")


def ollama_plain(body):
    if "reasoning_effort" in body:
        return refusal(f'"{body["model"]}" does not support thinking')
    return _up_to(body.get("max_tokens") or None)


def older_ollama_thinking(body):
    if "reasoning_effort" in body:
        return refusal(f'think value "{body["reasoning_effort"]}" is not supported for this model')
    return ollama_thinking(body)


def llama_cpp(body):
    limit = body.get("max_completion_tokens", body.get("max_tokens"))
    return _up_to(limit, reasoning_content="Hm.")
