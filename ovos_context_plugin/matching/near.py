"""Near misses of templates, through Padatious where it is installed."""

import logging
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..language.lexicon import Cues, Lexicon, lexicon
from ..language.syntax import sample
from ..language.text import Sentence
from .coverage import leftover, loose_confidence, means_otherwise
from .intent import PADDED, Tier, Wording

_SAMPLES_A_LINE = 50
_SETTLE_SECONDS = 0.5
_LOG = logging.getLogger(__name__)

_Job = tuple[str, str]


@dataclass(frozen=True)
class _Model:
    lines: Sequence[str]
    network: Any
    gists: set[frozenset[str]]
    """The words that carry the meaning of each sentence that it learnt."""

    def is_about(self, sentence: Sentence) -> bool:
        """Whether half of a gist was said, by count and by weight.

        The older Padatious starts from random weights and sees no other intent here, so
        on a sentence that is far from every sample its score is chance.
        """
        return any(
            2 * len(said) >= len(gist) and 2 * _weight(said) >= _weight(gist)
            for gist in self.gists
            if (said := gist.intersection(sentence.words))
        )


class NearMisses:
    """A model for each template intent and language, trained on a thread of its own."""

    def __init__(self, cache_folder: Path | None) -> None:
        self._cache_folder = Path(cache_folder or "")
        self._is_available = bool(cache_folder and find_spec("ovos_padatious"))
        self._models: dict[_Job, _Model | None] = {}
        self._retired: dict[_Job, _Model] = {}
        """Kept for an intent that is declared or enabled again."""
        self._waiting: dict[_Job, Sequence[str]] = {}
        self._lock = threading.Lock()
        self._trainer: threading.Timer | None = None
        self._is_closed = False

    def learn(self, name: str, templates: Mapping[str, Sequence[str]]) -> None:
        """Queue an intent for training. Until that ends it has exact matches only."""
        if not self._is_available:
            return
        with self._lock:
            for lang, lines in templates.items():
                model = self._retired.pop((name, lang), None)
                if model and model.lines == lines:
                    self._models[name, lang] = model
                else:
                    self._waiting[name, lang] = lines
            if self._waiting and self._trainer is None and not self._is_closed:
                # The pause keeps training, and importing Padatious, out of skill loading.
                self._trainer = threading.Timer(_SETTLE_SECONDS, self._train_waiting)
                self._trainer.daemon = True
                self._trainer.start()

    def forget(self, name: str, langs: Collection[str]) -> None:
        with self._lock:
            for lang in langs:
                self._waiting.pop((name, lang), None)
                if model := self._models.pop((name, lang), None):
                    self._retired[name, lang] = model

    def wait(self) -> None:
        """Block until everything queued is trained."""
        if trainer := self._trainer:
            trainer.join()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._waiting.clear()
            if self._trainer:
                self._trainer.cancel()
        self.wait()

    def read(self, name: str, lang: str, known: Collection[str], cues: Cues) -> Wording | None:
        """Padatious's reading, held to the words that the templates (`known`) share with it."""
        model, sentence = self._models.get((name, lang)), cues.sentence
        shared = {at for at, word in enumerate(sentence.words) if word in known}
        if model is None or shared <= cues.positions("idle"):
            return None
        if not model.is_about(sentence):
            return None
        guess = model.network.calc_intent(sentence.text)
        places = {
            slot: span for slot, value in guess.matches.items() if (span := sentence.locate(value))
        }
        explained = shared.union(*(span.positions for span in places.values()))
        if guess.conf < 0.5 or means_otherwise(cues, explained):
            return None
        rest = leftover(cues, explained)
        # A model of one intent is sure of too much, so unknown words must count against it.
        ceiling = PADDED if guess.conf >= 0.8 else Tier.LOW.value
        confidence = min(ceiling, loose_confidence(explained, len(rest)))
        return Wording(
            confidence, {slot: sentence.as_said(span) for slot, span in places.items()}, rest
        )

    def _train_waiting(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._trainer = None
                    return
                job, lines = next(iter(self._waiting.items()))
            try:
                model = self._train(lines, job[1])
            except Exception:
                _LOG.exception("Padatious could not learn %s; it keeps exact matches", job[0])
                model = None
            with self._lock:
                if self._waiting.get(job) is lines:
                    del self._waiting[job]
                    self._models[job] = model

    def _train(self, lines: Sequence[str], lang: str) -> _Model:
        from ovos_padatious import IntentContainer  # noqa: PLC0415 - optional, and slow to import

        samples = [
            Sentence(each).text for line in lines for each in sample(line, _SAMPLES_A_LINE) if each
        ]
        folder = self._cache_folder / sha256("\n".join(samples).encode()).hexdigest()[:32]
        network = IntentContainer(str(folder), disable_padaos=True)
        network.add_intent("intent", samples)
        network.train(debug=False)
        return _Model(lines, network, {_gist(each, lexicon(lang)) for each in samples})


def _gist(text: str, lexicon: Lexicon) -> frozenset[str]:
    sentence = Sentence(" ".join(word for word in text.split() if "{" not in word))
    words, idle = sentence.words, lexicon.cues(sentence).positions("idle")
    return frozenset([word for at, word in enumerate(words) if at not in idle] or words)


def _weight(words: Collection[str]) -> int:
    """As Padatious weighs them: long words say more."""
    return sum(len(word) ** 3 for word in words)
