"""Know each room's open question, and ask it again after a silence or when the user asks."""

import time
from collections.abc import Collection, Sequence

from ovos_bus_client.message import Message

from .. import PLUGIN_ID
from ..context.conversation import Conversation, Conversations
from ..context.gates import slot_keys
from ..context.history import Question
from ..context.keys import legacy_key
from ..forms.state import FORM, LAST, form_keys, state_key
from ..language.follow_ups import follow_up_words
from ..language.lexicon import lexicon
from ..language.text import Sentence
from ..matching.catalog import Catalog
from ..matching.intent import Tier, Verdict
from ..matching.utterance import Utterance
from ..ovos import topics
from ..ovos.adapter import Bus, Listeners
from ..ovos.sessions import lang_of, session_id
from ..ovos.stack import STACK
from ..reading.acts import asks_to_repeat
from .turn import Turn


class Questions:
    """A question is open while a form, a gated intent or ``get_response`` waits for its answer.

    Of any other, all that is known is that it opened the microphone a short while ago.
    """

    def __init__(self, bus: Bus, catalog: Catalog, conversations: Conversations) -> None:
        self._bus, self._catalog, self._conversations = bus, catalog, conversations
        self.listeners: Listeners = {topics.SILENCE: self._on_silence}

    def note_utterance(self, turn: Turn, conversation: Conversation) -> None:
        """Give the turn the question that it may ask to hear again."""
        conversation.floor.note_utterance()
        turn.is_response = conversation.floor.is_response_awaited
        if not turn.is_response:  # or the handler that asked is still in its exchange
            conversation.playback.begin_exchange()
        if question := conversation.history.asked:
            turn.question = question
            turn.expects_answer = question.is_listening and turn.is_recent
            question.is_listening = False

    def note_dispatch(self, turn: Turn, conversation: Conversation) -> None:
        """A skill that gets the next word has had its answer, even if it says nothing."""
        question = conversation.history.asked
        if question and question.speech["meta"]["skill"] == turn.skill_id:
            conversation.history.asked = None

    def note_speech(
        self, turn: Turn, speech: Message, conversation: Conversation, is_to_speaker: bool
    ) -> None:
        """Only the last thing said can be asked again, and only of the person it was said to."""
        data, playback = speech.data, conversation.playback
        playback.note_speech(data["utterance"], is_in_turn=conversation.written is not None)
        if topics.OURS in data:
            return
        conversation.history.asked = None
        if turn.is_asking and is_to_speaker:
            meta = data.get("meta") or {}
            meta = {"skill": meta.get("skill") or turn.skill_id, "dialog": meta.get("dialog")}
            spoken = {"utterance": data["utterance"], "lang": lang_of(speech), "meta": meta}
            opens_mic = bool(data.get("expect_response"))
            conversation.history.asked = Question(spoken, playback.keys, opens_mic)

    def is_repeat(self, turn: Turn, heard: Utterance, claims: Sequence[Verdict] = ()) -> bool:
        """Whether the turn asks for its open question. A skill's own `claims` come first."""
        question = turn.question
        if not (question and heard.could_be_request and asks_to_repeat(heard.cues)):
            return False
        if any(each.confidence >= Tier.MEDIUM and LAST not in str(each.resumes) for each in claims):
            return False
        if turn.is_response:
            return not _picks_from(question, heard)
        if keys := self._keys_awaiting_answer(question):
            return not keys.isdisjoint(turn.context.entries if turn.context else ())
        return turn.expects_answer

    def note_repeat(self, turn: Turn, question: Question, conversation: Conversation) -> None:
        """Leave all as it stood when the question was first asked."""
        conversation.give_back_turn()
        conversation.history.request = turn.follows
        renew(question, conversation, may_remind=True)

    def repeat(self, question: Question, dispatch: Message) -> None:
        """Be the handler that core has dispatched to."""
        ask(self._bus, question, dispatch)
        # The newer core, which names the pipeline in a dispatch, ends the turn by itself.
        ending = topics.HANDLER_COMPLETE if "pipeline_id" in dispatch.context else topics.HANDLED
        self._bus.emit(Message(ending, {}, {**dispatch.context, "skill_id": PLUGIN_ID}))

    def _on_silence(self, silence: Message) -> None:
        """Ask once more, or else let the forms wait. ``get_response`` listens again by itself."""
        with self._conversations.editing(session_id(silence)) as conversation:
            if conversation.playback.is_playing:  # the microphone opens after it
                return
            question, live = conversation.history.asked, conversation.store.live(time.time())
            if not (question and conversation.floor.is_free and self._is_due(question, live)):
                conversation.floor.waiting = form_keys(live)
                return
            renew(question, conversation, may_remind=False)
        ask(self._bus, question, silence.reply(STACK.speak_topic))

    def _is_due(self, question: Question, live: Collection[str]) -> bool:
        is_unanswered = question.is_listening and question.may_remind
        return is_unanswered and not self._keys_awaiting_answer(question).isdisjoint(live)

    def _keys_awaiting_answer(self, question: Question) -> set[str]:
        """Those of the question's keys that are a form or open a gate."""
        keys, lang = set(question.keys), question.speech["lang"]
        if not keys:
            return keys
        needed: set[str] = set()
        with self._catalog.lock:
            for intent in self._catalog.intents.values():
                needed.add(state_key(FORM, intent.name).lower())
                for gate in intent.gates.requires:
                    needed.update((gate.key.lower(), legacy_key(gate.key).lower()))
                for name in self._catalog.unsayable(intent, lang):
                    needed.update(slot_keys(name, intent.skill_id))
        return {key for key in keys if key.lower() in needed}


def renew(question: Question, conversation: Conversation, *, may_remind: bool) -> None:
    """Make `question` the open one, with its keys' lifetimes begun anew."""
    question.is_listening, question.may_remind = True, may_remind
    conversation.history.asked = question
    conversation.floor.waiting -= question.keys
    conversation.playback.begin_exchange(question.keys)


def ask(bus: Bus, question: Question, route: Message) -> None:
    """Speak it as its skill, to where `route` goes, and open the microphone."""
    data = {**question.speech, "expect_response": True, topics.OURS: True}
    context = {**route.context, "skill_id": question.speech["meta"]["skill"]}
    bus.emit(Message(STACK.speak_topic, data, context))


def _picks_from(question: Question, heard: Utterance) -> bool:
    """Whether it is the "repeat" of "shuffle or repeat?", or may be a title: "One More Time".

    Only the skill knows its answers.
    """
    if follow_up_words(lexicon(heard.lang)).is_only(heard.text, "again"):
        return True
    is_one_word = len(heard.sentence.words) == 1 and "idle" not in heard.cues.said
    return is_one_word and heard.sentence.words[0] in Sentence(question.speech["utterance"]).words
