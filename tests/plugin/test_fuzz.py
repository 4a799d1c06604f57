"""Any client can put anything on the bus."""

import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ovos_context_plugin.ovos.tap import tap_on
from tests.support import EXAMPLES

FIELDS = """about alias_of answer clears_on_stop conditions context enabled entity_type entity_value
entry expires_at frame_stack from id intent_context intent_name intents key lang meta name names
number owner patterns phrases plugin regex required requires requires_context samples seconds
session session_id skill_id slots target templates turns_remaining type utterance utterances value
values word writer sent_at is_new skills vocabulary session_data"""
WORDS = ["", "x", "x:y", "x:", "x:_form.y", "en-US", "context", "recall", "(", "{a}", "\ud800"]
atoms = st.sampled_from([*WORDS, None, True, 0, -1, 7, 1e308, float("nan"), 10**30])
names = st.sampled_from(FIELDS.split() + WORDS)
values = st.recursive(
    atoms, lambda x: st.lists(x, max_size=3) | st.dictionaries(names, x, max_size=4)
)
bodies = st.fixed_dictionaries({}, optional=dict.fromkeys(FIELDS.split(), values))


def test_no_message_crashes_the_plugin_or_disturbs_another_room(start_chat, monkeypatch):
    chat = start_chat(EXAMPLES / "pizza")
    chat.say("order a large pizza", "hall")
    tap, crashes = tap_on(chat.bus), []
    monkeypatch.setattr("ovos_context_plugin.ovos.tap.LOG.exception", crashes.append)
    topics = sorted(topic for topic in tap._handlers if not topic.endswith("connected"))

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(bodies, values)
    def send(data, session):
        for topic in topics:
            tap._hear(json.dumps({"type": topic, "data": data, "context": {"session": session}}))
        assert crashes == []

    send()
    assert chat.say("ham", "hall").said == "How many?"


@pytest.mark.parametrize("state", ["{", "[]", '{"values": 1}', "[" * 5000, 7])
def test_a_malformed_form_from_a_client_is_no_form(start_chat, state):
    chat = start_chat(EXAMPLES / "pizza")
    entries = {"pizza.example:_form.order": {"value": state}}
    chat.sessions["den"] = chat.message("", session_id="den").context["session"] | {
        "intent_context": entries
    }
    assert chat.say("large", "den").said == ""


PAST_LIMITS = {
    "value": "Entry.checked('x' * 3_000_000)",
    "key": "check_name('x' * 3_000_000)",
    "nesting": "parse('(' * 1_000_000)",
    "alternatives": "expand('(a|b|c|d) ' * 1000)",
    "reference": "reference('x|' * 1_000_000)",
    "stored value": "to_json(['x' * 1000] * 3000)",
    "conditions": "parse_conditions(reduce(lambda x, _: {'any': [x]}, range(99), ('x', 'is_set')))",
}
CAPPED = """
import resource
from functools import reduce
from ovos_context_plugin.context.entry import Entry
from ovos_context_plugin.context.keys import check_name
from ovos_context_plugin.language.syntax import expand, parse
from ovos_context_plugin.memory.conditions import parse_conditions
from ovos_context_plugin.memory.references import reference
from ovos_context_plugin.memory.storage.base import to_json
resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
"""


@pytest.mark.parametrize("call", PAST_LIMITS.values(), ids=PAST_LIMITS)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_processor_time(call):
    result = subprocess.run([sys.executable, "-c", CAPPED + call], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].startswith("ValueError")
