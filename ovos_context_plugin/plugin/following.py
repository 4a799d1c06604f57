"""The stage that runs a follow-up as the whole sentence that it stands for."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from itertools import islice
from typing import Any, TypeAlias

from ovos_bus_client.message import Message
from ovos_plugin_manager.templates.pipeline import IntentHandlerMatch
from ovos_utils import flatten_list
from ovos_utils.log import LOG

from .. import PLUGIN_ID
from ..context.gates import LiveContext
from ..context.history import Request
from ..forms.follow_ups import Way
from ..forms.state import LAST
from ..language.lexicon import lexicon
from ..matching.follow_ups import LONGEST_FOLLOW_UP, Expected, FollowUp
from ..matching.intent import Intent, plain_name
from ..matching.matcher import Round
from ..ovos.hooks import Stage
from ..reading.reply import Act, Fit
from .turn import Turn

RoundFor = Callable[[Turn, list[str], str, Message], Round]
Match: TypeAlias = IntentHandlerMatch | None

_MOST_TRIED = 4
"""Each try costs a round of the engines."""
_ENGINE = re.compile(f"adapt|padatious|padacioso|m2v|{PLUGIN_ID}")
"""The stages that do nothing but match, and so can be asked about a sentence that nobody said."""
_CATCH_ALL = re.compile("common.(qa|query)|(fallback|persona).*low$")


class Following:
    """Stands among the stages of a turn that comes after `request`, which ran `intent`."""

    def __init__(self, turn: Turn, request: Request, intent: Intent, round_for: RoundFor) -> None:
        self._turn, self._request, self._intent = turn, request, intent
        self._round_for = partial(round_for, turn)
        self._engines: Sequence[Stage] = ()

    def among(self, stages: list[Stage]) -> list[Stage]:
        """It comes after every stage but those that would take any sentence."""
        self._engines = [(name, match) for name, match in stages if _ENGINE.search(name)]
        stages = [
            (name, self._spelling_out(match) if _ENGINE.search(name) else match)
            for name, match in stages
        ]
        at = max((at for at, (name, _) in enumerate(stages) if PLUGIN_ID in name), default=0)
        while at < len(stages) and not _CATCH_ALL.search(stages[at][0]):
            at += 1
        return [*stages[:at], (f"{PLUGIN_ID}-low", self.match), *stages[at:]]

    def match(
        self, utterances: list[str], lang: str, message: Message, found: Match = None
    ) -> Match:
        """The match of the whole sentence, in place of none or of what a stage has `found`."""
        if getattr(message, "ovos_context_turn", None) is not self._turn:
            return found  # a probe, or another utterance in the same room
        try:
            follow_up = self._follow_up(flatten_list(utterances)[0], lang, message)
            return (follow_up and self._in_full(follow_up, found, lang, message)) or found
        except Exception:  # the older core would drop the utterance, for every other plugin too
            LOG.exception("Could not read a follow-up")
            return found

    def _spelling_out(self, match: Callable[..., Match]) -> Callable[..., Match]:
        """What is going to the same skill anyway is taken from nobody by being said in full."""

        @wraps(match)
        def spelling_out(utterances: list[str], lang: str, message: Message) -> Match:
            found = match(utterances, lang, message)
            if found and self._form_gives_way():
                return self.match(utterances, lang, message) or found
            if found and found.skill_id == self._intent.skill_id:
                return self.match(utterances, lang, message, found)
            return found

        return spelling_out

    def _form_gives_way(self) -> bool:
        """An older form would only ask again, or would take "cancel it" from the newer request."""
        winner = self._turn.winner
        if not (winner and winner.reply) or winner.intent is self._intent:
            return False
        is_cancelled = winner.reply.act is Act.CANCELLED and not self._turn.question
        return is_cancelled or (winner.reply.fit is Fit.NONE and not winner.reply.act)

    def _follow_up(self, utterance: str, lang: str, message: Message) -> FollowUp | None:
        def round_for(text: str) -> Round:
            return self._round_for([text], lang, message)

        heard = round_for(utterance).heard
        if (
            lexicon(lang)
            and heard.could_be_request
            and len(heard.sentence.words) <= LONGEST_FOLLOW_UP
        ):
            return FollowUp(round_for(utterance), self._request, self._intent, round_for)
        return None

    def _in_full(self, follow_up: FollowUp, found: Match, lang: str, message: Message) -> Match:
        winner = self._turn.winner
        if not found:
            return self._first_taken(follow_up.rewrites(), lang, message)
        if not winner or (winner.intent.with_engines and not (winner.sources or winner.resumes)):
            pointed = follow_up.pointed(plain_name(found.match_type), found.match_data)
            return self._first_taken(pointed, lang, message)
        is_fragment = LAST in (winner.resumes or "") and winner.intent is self._intent
        if is_fragment and (rewrite := follow_up.in_full()):
            self._turn.rewritten = rewrite
            return _saying(rewrite.text, found, message)
        return None

    def _first_taken(self, expected: Iterator[Expected], lang: str, message: Message) -> Match:
        """The first sentence that the engines give to an intent that it was meant for."""
        turn = self._turn
        for rewrite, names in islice(expected, _MOST_TRIED):
            if rewrite.way is Way.REPEATED and turn.question:
                continue  # after "Done. Anything else?", "again" may ask for those words
            text = rewrite.text
            trial = Message(message.msg_type, message.data | _words(text, message), message.context)
            trial.ovos_context_turn = Turn(turn.session_id, context=turn.context or LiveContext({}))
            trial.ovos_context_turn.rounds = turn.rounds
            matches = (match([text], lang, trial) for _, match in self._engines)
            found = next(filter(None, matches), None)
            if found and plain_name(found.match_type) in names:
                turn.rewritten, turn.winner, turn.tier = rewrite, None, None
                return _saying(text, found, message)
        return None


def _saying(text: str, found: IntentHandlerMatch, message: Message) -> IntentHandlerMatch:
    """Many skills parse the sentence again, so the handler finds only the whole one."""
    data = {**found.match_data, **_words(text, message)}
    return IntentHandlerMatch(found.match_type, data, found.skill_id, text)


def _words(text: str, message: Message) -> dict[str, Any]:
    """The newer core's typed slots are those of the follow-up, and hold its places."""
    return {"utterances": [text], **({"typed_slots": {}} if "typed_slots" in message.data else {})}
