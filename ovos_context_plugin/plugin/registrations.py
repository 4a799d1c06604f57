"""Hear what stock skills register with the engines, and keep the catalog in step."""

import re
from dataclasses import replace
from typing import Any

from ovos_bus_client.message import Message

from ..context.gates import Gates
from ..context.keys import legacy_prefix
from ..language.syntax import parse
from ..matching.catalog import Catalog
from ..matching.declaration import texts
from ..matching.intent import Intent, plain_name
from ..ovos.adapter import Listeners
from ..ovos.settings import Settings
from .declarations import Declarations


class Registrations:
    """Mixin skills declare their intents themselves, so what they register is passed over."""

    def __init__(self, catalog: Catalog, declarations: Declarations, settings: Settings) -> None:
        self._catalog, self._declarations, self._settings = catalog, declarations, settings
        self._mixin_skills = declarations.skills
        self.listeners: Listeners = {
            "register_vocab": self._on_vocabulary,
            "ovos.intent.register.keyword": self._on_keyword_samples,
            "register_intent": self._on_keyword_intent,
            "padatious:register_intent": self._on_template_intent,
            "detach_intent": self._on_detach_intent,
            "ovos.intent.deregister": self._on_detach_intent,
            "detach_skill": self._on_detach_skill,
            "ovos.skill.deregister": self._on_detach_skill,
        }

    def _on_vocabulary(self, message: Message) -> None:
        data = message.data
        skill_id = self._owner(message, data.get("entity_type") or data["regex"])
        if skill_id is None:
            return
        with self._catalog.lock:
            if data.get("regex"):
                # The newer stack adds the prefix twice.
                prefix = rf"\(\?P<(?:{re.escape(legacy_prefix(skill_id))}){{1,2}}"
                self._catalog.add_pattern(
                    skill_id, data["lang"], re.sub(prefix, "(?P<", data["regex"])
                )
            else:
                phrase = _text(data["entity_value"])
                keyword = data["entity_type"].removeprefix(legacy_prefix(skill_id))
                values = {phrase: _text(data.get("alias_of") or phrase)}
                self._catalog.add_phrases(skill_id, data["lang"], keyword, values)

    def _on_keyword_samples(self, message: Message) -> None:
        """On the newer stack, a phrase with no synonyms is sent only with its intent."""
        data = message.data
        if data["skill_id"] in self._mixin_skills:
            return
        keywords = [*data["required"], *data.get("optional", ()), *data.get("excluded", ())]
        keywords += [keyword for group in data.get("one_of", ()) for keyword in group]
        with self._catalog.lock:
            for keyword in keywords:
                values = {_text(phrase): phrase for phrase in keyword["samples"]}
                self._catalog.add_phrases(data["skill_id"], data["lang"], keyword["name"], values)

    def _on_keyword_intent(self, message: Message) -> None:
        data = message.data
        prefix = legacy_prefix(data["name"].partition(":")[0])

        def names(keywords: Any) -> tuple[str, ...]:
            return tuple(_text(keyword).removeprefix(prefix) for keyword in keywords or ())

        intent = Intent(
            data["name"],
            required=names(keyword for keyword, _ in data.get("requires") or ()),
            optional=names(keyword for keyword, _ in data.get("optional") or ()),
            one_of=tuple(map(names, data.get("at_least_one") or ())),
            excluded=names(data.get("excludes")),
        )
        self._add(intent, message)

    def _on_template_intent(self, message: Message) -> None:
        """Each language arrives in a message of its own."""
        data, lang = message.data, _text(message.data["lang"])
        known = self._catalog.intents.get(plain_name(data["name"])) or Intent(data["name"])
        lines = [line.lstrip("\ufeff") for line in data["samples"] if _is_template(line)]
        blocked = [_text(phrase) for phrase in data.get("blacklisted_words") or ()]
        blacklists = {k: texts(v) for k, v in (data.get("slot_blacklist") or {}).items()}
        intent = Intent(
            data["name"],
            templates={**known.templates, lang: lines},
            blocked={**known.blocked, lang: blocked},
            blacklists={**known.blacklists, lang: blacklists},
        )
        self._add(intent, message)

    def _add(self, intent: Intent, message: Message) -> None:
        if intent.skill_id in self._mixin_skills:
            return
        data = message.data
        gates = Gates.parse(
            data.get("requires_context"), data.get("excludes_context"), intent.skill_id
        )
        follows_up = not gates and self._settings.follows_up(intent.skill_id)
        intent = replace(intent, gates=gates, with_engines=not gates, follows_up=follows_up)
        with self._catalog.lock:
            self._catalog.add(intent)

    def _on_detach_intent(self, message: Message) -> None:
        name = message.data["intent_name"]
        if ":" not in name:
            name = f"{message.data['skill_id']}:{name}"
        if name.partition(":")[0] not in self._mixin_skills:
            with self._catalog.lock:
                self._catalog.remove(name)

    def _on_detach_skill(self, message: Message) -> None:
        skill_id = message.data["skill_id"].removesuffix(":")
        with self._catalog.lock:
            self._catalog.remove_skill(skill_id)
        self._declarations.remove(skill_id)

    def _owner(self, message: Message, prefixed: str) -> str | None:
        """The stock skill whose prefix `prefixed` bears; the sender's id can be another's."""
        sender = message.context.get("skill_id")
        if not (sender and legacy_prefix(sender) in prefixed):
            with self._catalog.lock:
                owners = [
                    each for each in self._catalog.skill_ids if legacy_prefix(each) in prefixed
                ]
            sender = max(owners, key=len, default=None)
        return None if sender in self._mixin_skills else sender


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {value!r:.40}")
    return value.lstrip("\ufeff")


def _is_template(line: str) -> bool:
    """A line that does not parse is left to the engines, so that the others still count."""
    try:
        parse(line)
    except ValueError:
        return False
    return True
