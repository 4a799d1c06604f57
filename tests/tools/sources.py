"""Skill folders written inline, for the commands that only read them."""

from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent, indent

from tests.support import write_files

NAPTIME = Path(find_spec("ovos_skill_naptime").origin).parent

MIXIN = """
from ovos_context_plugin import ContextMixin, Reject, Slot
from ovos_context_plugin import adds_context, intent_handler, removes_context
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill
{}
class Skill(ContextMixin, OVOSSkill):
"""
STOCK = """
from ovos_workshop.decorators import adds_context, intent_handler, removes_context
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill
{}
class Skill(OVOSSkill):
"""


def write_skill(folder, body, files=None, *, head=MIXIN, top=""):
    """A skill with `body` in its class, `top` above it, and the intents a, b and c."""
    write_files(folder, {"a.intent": "a", "b.intent": "b", "c.intent": "c", **(files or {})})
    source = head.format(dedent(top)) + indent(dedent(body), "    ")
    (folder / "__init__.py").write_text(source, encoding="utf-8")
    return folder
