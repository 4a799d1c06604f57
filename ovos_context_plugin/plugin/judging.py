"""The last word on a match: the session's blacklists, and the intent's conditions."""

from collections.abc import Callable, Mapping
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from ..context.gates import LiveContext
from ..forms.state import FORM, LAST, decode
from ..matching.intent import Verdict, plain_name
from ..memory.storage.base import Owner, StorageError
from ..ovos.owners import speaker_of
from ..ovos.sessions import carrier, session_id
from ..ovos.settings import Settings
from .records import Records

_FLUSH_SECONDS = 5
_STORED = ("user", "message_history")


class Judge:
    """For one utterance. It is also the `Source` of the stores that conditions read."""

    def __init__(
        self, message: Message, context: LiveContext, settings: Settings, records: Records
    ) -> None:
        self._message, self._context = message, context
        self._settings, self._records = settings, records
        self.hub = settings.hub
        self._outage: StorageError | None = None

    def why_barred(self, verdict: Verdict, lang: str) -> str | None:
        """The reason that the match may not be made, if there is one."""
        session, intent = carrier(self._message), verdict.intent
        intents = map(plain_name, session.get("blacklisted_intents") or ())
        if (
            intent.skill_id in (session.get("blacklisted_skills") or ())
            or plain_name(intent.name) in intents
        ):
            return "blacklisted in this session"
        if LAST in (verdict.resumes or "") and not self._settings.follows_up(intent.skill_id):
            return "follow-ups are turned off for this skill"
        if verdict.resumes and self._is_another_speakers(verdict.resumes):
            return "its values are another speaker's"
        if intent.conditions is None:
            return None
        # A form has passed its conditions, but each answer is new to the moderator.
        if FORM in (verdict.resumes or "") and not intent.conditions.reads("interpretation"):
            return None
        # Jinja is slow to import, and seldom needed.
        from ..memory.conditions import intent_store  # noqa: PLC0415
        from .stores import Stores  # noqa: PLC0415

        facts = intent_store(verdict.slots, verdict.confidence)
        stores = Stores(self._message, intent.skill_id, self._settings, self, facts)
        to_come = {slot.name for slot in intent.slots if slot.is_required or slot.has_default}
        to_be_asked = to_come - {*verdict.slots}
        scope = stores.scope(lang)
        stored = {name: partial(self._unless_down, scope.stores[name]) for name in _STORED}
        scope = replace(scope, stores={**scope.stores, **stored})
        unmet = intent.conditions.why_unmet(scope, to_be_asked)
        if unmet and unmet.is_fault:
            LOG.error(f"{intent.name} stays closed: {unmet.reason}")
        return unmet.reason if unmet else None

    def _is_another_speakers(self, key: str) -> bool:
        form = self._settings.trusts_identity and decode(self._context.entries[key].value)
        return bool(form and form.speaker and form.speaker != speaker_of(self._message, True))

    def context(self, name: str) -> LiveContext:
        """All that the turn sees."""
        return self._context

    def recall(self, owner: Owner) -> Mapping[str, Any]:
        """What `owner` has said here, and where the dialog stands."""
        return self._records.recall(session_id(self._message), owner)

    def flush(self) -> None:
        """Wait until the transcripts are up to date."""
        wait([self._records.transcripts.flush()], _FLUSH_SECONDS)

    def _unless_down(self, look_up: Callable[[str], Any], name: str) -> Any:
        """An utterance waits for a storage that is down once, however many conditions read it."""
        if self._outage is None:
            try:
                return look_up(name)
            except StorageError as error:
                self._outage = error
        raise self._outage
