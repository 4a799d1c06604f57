"""The pipeline plugin that ovos-core loads."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from ovos_bus_client.message import Message
from ovos_config.locations import get_xdg_cache_save_path
from ovos_plugin_manager.templates.pipeline import ConfidenceMatcherPipeline, IntentHandlerMatch
from ovos_utils import flatten_list
from ovos_utils.log import LOG

from ..context.gates import LiveContext
from ..context.keys import legacy_prefix
from ..forms.state import encode
from ..matching.catalog import Catalog
from ..matching.intent import Tier, Verdict
from ..matching.matcher import MAX_TRANSCRIPTS, Round, first_fitting
from ..matching.near import NearMisses
from ..ovos import stack, topics, views
from ..ovos.settings import Settings
from ..ovos.tap import tap_on
from .host import Host
from .judging import Judge
from .offers import Offers
from .open_turns import OpenTurns
from .recorder import Recorder
from .recovery import Recovery
from .registrations import Registrations
from .stock_writes import StockWrites
from .stopping import Stopping
from .tracing import Tracer
from .tracker import Tracker

_LOADED: WeakValueDictionary[int, "ContextPipeline"] = WeakValueDictionary()


@dataclass
class _Turn:
    """What the stages share while core passes them the same message."""

    context: LiveContext
    now: datetime
    rounds: dict[tuple[str, ...], Round] = field(default_factory=dict)


class ContextPipeline(ConfidenceMatcherPipeline):
    def __init__(self, bus: Any = None, config: dict[str, Any] | None = None) -> None:
        super().__init__(bus, config)
        # Core loads its plugins again on request, without shutting the old ones down.
        if previous := _LOADED.get(id(self.bus)):
            previous.shutdown()
        _LOADED[id(self.bus)] = self

        cache = Path(get_xdg_cache_save_path())
        self.catalog = Catalog(NearMisses(cache / "context_near_misses"))
        self._settings = Settings(config)
        for fault in self._settings.faults:
            LOG.error(f"In mycroft.conf, {fault}")
        self.tracker = Tracker(self._settings.lifetime)
        self.recorder = Recorder(self.tracker, self._settings)
        recovery = Recovery(self.tracker, OpenTurns(cache / "context_open_turns"))
        stopping = Stopping(self.bus, self.tracker)
        self._host = Host(self.bus, self.catalog, self.tracker, self.recorder, recovery, stopping)
        self._registrations = Registrations(self.bus, self.catalog, stopping.clears_on_stop)
        stock_writes = StockWrites(self.tracker, self.catalog.has_skill)
        self.tracer = Tracer(self.bus, self.tracker)
        offers = Offers(self.bus, self.catalog, self.tracker)
        self._listeners = (
            offers,
            recovery,
            self.tracker,
            self.recorder,
            stock_writes,
            self._registrations,
            self._host,
            stopping,
            self.tracer,
        )
        tap_on(self.bus).listen(self.tracer.first_handlers)
        for listener in self._listeners:
            tap_on(self.bus).listen(listener.handlers)
        self._host.say_hello()

    def match_high(
        self, utterances: list[str], lang: str, message: Message
    ) -> IntentHandlerMatch | None:
        return self._match(Tier.HIGH, utterances, lang, message)

    def match_medium(
        self, utterances: list[str], lang: str, message: Message
    ) -> IntentHandlerMatch | None:
        return self._match(Tier.MEDIUM, utterances, lang, message)

    def match_low(
        self, utterances: list[str], lang: str, message: Message
    ) -> IntentHandlerMatch | None:
        return self._match(Tier.LOW, utterances, lang, message)

    def shutdown(self) -> None:
        for listener in self._listeners:
            tap_on(self.bus).drop(listener)
        self.catalog.near.close()
        self.recorder.transcripts.close()

    def _match(
        self, tier: Tier, utterances: list[str], lang: str, message: Message
    ) -> IntentHandlerMatch | None:
        try:
            round_ = self._round(flatten_list(utterances), lang, message)
            verdict = round_.winner(tier)
            self.tracer.note(message, round_, tier, verdict)
        except Exception:  # the older core would drop the utterance, for every other plugin too
            LOG.exception("Context matching failed")
            return None
        return verdict and _as_match(verdict, round_.context)

    def _round(self, utterances: list[str], lang: str, message: Message) -> Round:
        turn: _Turn | None = getattr(message, "ovos_context_turn", None)
        if turn is None:
            turn = message.ovos_context_turn = self._open_turn(message)
        key = (lang, *utterances)
        if key not in turn.rounds:
            judge = Judge(message, turn.context, self._settings, self.recorder)
            rounds = [
                Round(self.catalog, each, lang, turn.context, turn.now, judge.why_barred)
                for each in utterances[:MAX_TRANSCRIPTS] or [""]
            ]
            turn.rounds[key] = first_fitting(rounds)
        return turn.rounds[key]

    def _open_turn(self, message: Message) -> _Turn:
        self._registrations.take_gated_intents()
        if message.msg_type == stack.PROBE:
            return _Turn(LiveContext(self.tracker.preview_round(message)), stack.local_now(message))
        entries = self.tracker.open_round(message)
        with self.catalog.lock:
            views.show(message, entries, self.catalog.is_engine_keyword)
        return _Turn(LiveContext(entries), stack.local_now(message))


def _as_match(verdict: Verdict, context: LiveContext) -> IntentHandlerMatch:
    intent, prefix = verdict.intent, legacy_prefix(verdict.intent.skill_id)
    data: dict[str, Any] = {}
    if not intent.templates:
        data |= {"intent_type": intent.name, "confidence": verdict.confidence}
    if verdict.resumes and verdict.reply:
        state = context.entries[verdict.resumes].value
        data[topics.NOTE] = {
            "resumes": verdict.resumes,
            "state": state,
            "reply": encode(verdict.reply),
        }
        return IntentHandlerMatch(intent.name, data, intent.skill_id, verdict.utterance)
    for name, value in verdict.slots.items():
        # The skill strips its prefix from each name, even from one that never had it added.
        data[prefix + name if name.startswith(prefix) else name] = value
    if intent.from_mixin:
        data[topics.NOTE] = {"sources": dict(verdict.sources)}
    return IntentHandlerMatch(intent.name, data, intent.skill_id, verdict.utterance)
