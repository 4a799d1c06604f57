"""Slots and replies without a skill or a bus."""

from datetime import datetime, time

from ovos_context_plugin.forms.form import Form, Step
from ovos_context_plugin.language.syntax import expand, synonyms
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.reading.acts import read_act
from ovos_context_plugin.reading.answers import read_answer
from ovos_context_plugin.reading.fragments import read_fragment
from ovos_context_plugin.reading.listing import listing_of
from ovos_context_plugin.reading.reply import Act, Reply
from ovos_context_plugin.reading.requests import read_request, without_values
from ovos_context_plugin.reading.slots import Slots, SlotSpec

NOW = datetime(2026, 3, 4, 13, 30)  # a Wednesday
ACTS = {Act.AGREED: "yes", Act.REFUSED: "no"}
ONLY_IF_ASKED = {"who": "name", "note": None, "length": "duration"}


def typed(name, kind):
    return SlotSpec(name, kind, True)


def slots_of(specs, lists, lang="en-US", templates=()):
    listings = {
        name: listing_of(synonyms(map(expand, lines)), lang) for name, lines in lists.items()
    }
    own_words = {word for line in templates for word in Sentence(line).words if "{" not in word}
    return Slots(specs, lang, listings, templates, own_words)


def answer(text, form, slots):
    return read_answer(Sentence(text), slots, form.focus, NOW)


def cases_in(path):
    """A file's ``name = values`` settings, and its ``question | sentence | outcome`` cases.

    The question is ``gate`` (a gated yes or no), ``check`` (a read-back), ``request``,
    ``fragment``, or the name of the slot that was asked.
    """
    lines = [line for line in path.read_text("utf-8").splitlines() if line[:1] not in ("", "#")]
    setting = dict(line.split(" = ") for line in lines if " | " not in line)
    cases = [line.split(" | ") for line in lines if " | " in line]
    return setting, [(q, text, set(outcome.lower().split("; "))) for q, text, outcome in cases]


def play(lang, setting, question, text):
    """The outcome of a reply, as a case would spell it."""
    return _outcome(question, _read(lang, setting, question, text))


def _read(lang, setting, question, text):
    lists = {name: setting[name].split(", ") for name in ("size", "topping")}
    lists |= dict.fromkeys(("origin", "goal"), setting["places"].split(", "))
    lists |= {question: setting[question].split(", ")} if question in setting else {}
    specs = [SlotSpec(name, None, True, allow_any=name == "size") for name in lists]
    specs += [typed("count", "number"), typed("day", "date"), typed("hour", "time")]
    specs += [typed(question, ONLY_IF_ASKED[question])] if question in ONLY_IF_ASKED else []
    templates = setting["templates"].split("; ")
    slots, sentence = slots_of(specs, lists, lang, templates), Sentence(text)
    match question:
        case "gate":
            return Reply(act=read_act(slots.lexicon.cues(sentence)))
        case "check":
            held = {"size": lists["size"][0], "count": 2, "hour": time(19)}
            return answer(text, Form(held, step=Step.CONFIRM), slots)
        case "fragment":
            return read_fragment(sentence, {"topping": lists["topping"][0]}, slots, NOW, True).reply
        case "request":
            reply, template = read_request(sentence, {}, slots, NOW).reply, Sentence(templates[0])
            if reply.values and sentence.text.startswith(template.text):
                assert template.text in [each.text for each in without_values(sentence, slots, NOW)]
            return reply
    return answer(text, Form(step=Step.ASK, slot=question), slots)


def _outcome(question, reply):
    found = {f"{name}?" for name in reply.doubts} | {
        f"{name}={value:%H:%M}" if isinstance(value, time) else f"{name}={value}".lower()
        for name, value in reply.values.items()
    }
    if question != "gate" and reply.act is Act.CANCELLED:
        return {"cancelled"}
    return found or {ACTS.get(reply.act, "neither") if question in ("gate", "check") else "nothing"}
