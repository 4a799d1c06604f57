"""A frame: a language model that has heard the conversation, whichever skills took part."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Frame, ServiceError, intent_handler

TUTOR = Frame("tutor", memory="session", depth="shallow", max_tokens=400, temperature=0.2)


class ExplainSkill(ContextMixin, OVOSSkill):
    @intent_handler("explain.intent")
    def explain(self, message: Message) -> None:
        try:
            self.speak(self.ask_llm(message.data["utterance"], within=TUTOR))
        except ServiceError as error:
            self.log.warning(str(error))
            self.speak_dialog("no_model")
