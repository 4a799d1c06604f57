"""Play the files in ``sentences/``, as written and as a recogniser without punctuation has them.

Each case is ``question | sentence | outcome``. The question is ``gate`` (a gated yes or no),
``check`` (a read-back), ``request``, ``fragment``, or the name of the slot that was asked.
"""

import re
from datetime import time
from pathlib import Path

import pytest

from ovos_context_plugin.forms.form import Form, Step
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.reading.reader import read_act
from ovos_context_plugin.reading.reply import Act, Reply
from ovos_context_plugin.reading.requests import read_fragment, read_request, without_values
from ovos_context_plugin.reading.slots import SlotSpec
from tests.reading.support import NOW, answer, slots_of, typed

FILES = sorted(Path(__file__).with_name("sentences").glob("*.txt"))
ACTS = {Act.AGREED: "yes", Act.REFUSED: "no"}
FREE_TEXTS = {"who": "name", "note": None}


def read(lang, setting, question, text):
    lists = {name: setting[name].split(", ") for name in ("size", "topping")}
    lists |= dict.fromkeys(("origin", "goal"), setting["places"].split(", "))
    specs = [SlotSpec(name, None, True, allow_any=name == "size") for name in lists]
    specs += [typed("count", "number"), typed("day", "date"), typed("hour", "time")]
    specs += [typed(question, FREE_TEXTS[question])] if question in FREE_TEXTS else []
    templates = setting["templates"].split("; ")
    slots, sentence = slots_of(specs, lists, lang, templates), Sentence(text)
    match question:
        case "gate":
            return Reply(act=read_act(slots.lexicon.cues(sentence)))
        case "check":
            held = {"size": lists["size"][0], "count": 2, "hour": time(19)}
            return answer(text, Form(held, step=Step.CONFIRM), slots)
        case "fragment":
            return read_fragment(sentence, {"topping": lists["topping"][0]}, slots, NOW)
        case "request":
            reply, template = read_request(sentence, {}, slots, NOW).reply, Sentence(templates[0])
            if reply.values and sentence.text.startswith(template.text):
                assert template.text in [each.text for each in without_values(sentence, slots, NOW)]
            return reply
    return answer(text, Form(step=Step.ASK, slot=question), slots)


def outcome(question, reply):
    found = {f"{name}?" for name in reply.doubts} | {
        f"{name}={value:%H:%M}" if isinstance(value, time) else f"{name}={value}".lower()
        for name, value in reply.values.items()
    }
    if question != "gate" and reply.act is Act.CANCELLED:
        return {"cancelled"}
    return found or {ACTS.get(reply.act, "neither") if question in ("gate", "check") else "nothing"}


def as_written(text):
    return text


def without_punctuation(text):
    return re.sub(r"(?<!\d)[.,:]|[.,:](?!\d)|[!?;¿¡]", "", text.lower())


@pytest.mark.parametrize("spell", [as_written, without_punctuation])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_sentence_has_its_outcome(path, spell):
    lines = [line for line in path.read_text("utf-8").splitlines() if line[:1] not in ("", "#")]
    setting = dict(line.split(" = ") for line in lines if " | " not in line)
    cases = [line.split(" | ") for line in lines if " | " in line]
    heard = {
        (question, text): outcome(question, read(path.stem, setting, question, spell(text)))
        for question, text, _ in cases
    }
    assert len(cases) > 50
    assert heard == {(q, text): set(expected.lower().split("; ")) for q, text, expected in cases}
