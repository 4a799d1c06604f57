"""The mixin's methods that call other servers. Each imports its machinery when first used."""

from typing import TYPE_CHECKING, Any

from ovos_bus_client.message import Message

from ..ovos import stack, topics
from .attributes import AttributeMethods
from .binding import serving
from .faults import blaming

if TYPE_CHECKING:
    from ..llm.frames import Frame
    from ..webhooks.declaring import Webhook


class OutwardMethods(AttributeMethods):
    def ask_llm(
        self,
        prompt: str,
        within: "Frame | str | None" = None,
        *,
        now: str | None = None,
        message: Message | None = None,
    ) -> str:
        """The model's answer, ready to speak. Raises ``ServiceError`` if there is none."""
        from ..llm.asking import Question  # noqa: PLC0415

        with blaming(self.skill_id):
            stores = self._stores(message)
            question = Question(prompt, within, now, stores)
            asker = {"skill_id": self.skill_id, "session_id": stack.session_id(stores.message)}
            self._link.send(topics.LLM_AUDIT, asker | question.audit())
            return question.ask(self._lang_of(stores.message))

    def call_webhook(self, webhook: "Webhook", *, message: Message | None = None) -> Any:
        """The reply's JSON or text, or None if it has none. Raises ``ServiceError`` on failure."""
        from ..webhooks.calling import call  # noqa: PLC0415

        with blaming(self.skill_id):
            stores = self._stores(message)
            return call(webhook, stores.scope(self._lang_of(stores.message)))

    def _lang_of(self, message: Message) -> str:
        return str(serving(message, lambda: self.lang))
