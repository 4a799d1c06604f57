"""Near misses of templates, through Padatious where it is installed."""

import logging
import os
import shutil
import threading
import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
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
_UNUSED_SECONDS = 7 * 86_400
"""How long a folder from an earlier start waits for its skill."""
_LOG = logging.getLogger(__name__)

_Job = tuple[str, tuple[str, ...]]
"""A language, and an intent's lines in it."""


@dataclass(frozen=True)
class _Model:
    folder: Path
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
    """A model for each set of lines that some intent has, trained on a thread of its own."""

    def __init__(self, cache_folder: Path | None) -> None:
        self._cache_folder = Path(cache_folder or "")
        self._is_available = bool(cache_folder and find_spec("ovos_padatious"))
        self._users: Counter[_Job] = Counter()
        """How many intents have each."""
        self._models: dict[_Job, _Model | None] = {}
        self._due: dict[_Job, None] = {}
        """Those that have gained their first intent, or lost their last."""
        self._lock = threading.Lock()
        self._trainer: threading.Timer | None = None
        self._is_closed = False

    def learn(self, templates: Mapping[str, Sequence[str]]) -> None:
        """Queue an intent for training. Until that ends it has exact matches only."""
        self._count(templates, 1)

    def forget(self, templates: Mapping[str, Sequence[str]]) -> None:
        """Free an intent's models and their folders, unless they are wanted again at once."""
        self._count(templates, -1)

    def wait(self) -> None:
        """Block until everything queued is trained or freed."""
        if trainer := self._trainer:
            trainer.join()

    def close(self) -> None:
        """Train no more. The folders stay, to spare the next start its training."""
        with self._lock:
            self._is_closed = True
            self._due.clear()
            if self._trainer:
                self._trainer.cancel()
        self.wait()

    def read(
        self, lines: Sequence[str], lang: str, known: Collection[str], cues: Cues
    ) -> Wording | None:
        """Padatious's reading, held to the words that the templates (`known`) share with it."""
        model, sentence = self._models.get((lang, tuple(lines))), cues.sentence
        shared = {at for at, word in enumerate(sentence.words) if word in known}
        if model is None or shared <= cues.positions("idle"):
            return None
        if not model.is_about(sentence):
            return None
        guess = model.network.calc_intent(sentence.text)
        cut, places = sentence.placing(guess.matches, may_cut=True)
        if len(cut.words) != len(sentence.words):  # two slots in one word: too fine for a guess
            return None
        explained = shared.union(*(span.positions for span in places.values()))
        if guess.conf < 0.5 or means_otherwise(cues, explained):
            return None
        rest = leftover(cues, explained)
        # A model of one intent is sure of too much, so unknown words must count against it.
        ceiling = PADDED if guess.conf >= 0.8 else Tier.LOW.value
        confidence = min(ceiling, loose_confidence(explained, len(rest)))
        return Wording(confidence, {slot: cut.as_said(span) for slot, span in places.items()}, rest)

    def _count(self, templates: Mapping[str, Sequence[str]], change: int) -> None:
        if not self._is_available:
            return
        with self._lock:
            for lang, lines in templates.items():
                self._users[lang, tuple(lines)] += change
                self._due[lang, tuple(lines)] = None
            if self._due and self._trainer is None and not self._is_closed:
                # The pause keeps training, and importing Padatious, out of skill loading.
                self._trainer = threading.Timer(_SETTLE_SECONDS, self._catch_up)
                self._trainer.daemon = True
                self._trainer.start()

    def _catch_up(self) -> None:
        freed: set[Path] = set()
        while True:
            with self._lock:
                if not self._due:
                    self._remove_folders(freed)
                    self._trainer = None
                    return
                job = next(iter(self._due))
                del self._due[job]
                if not self._users[job]:
                    del self._users[job]
                    if model := self._models.pop(job, None):
                        freed.add(model.folder)
                    continue
            if job not in self._models:
                try:
                    self._models[job] = self._train(job[1], job[0])
                except Exception:
                    _LOG.exception(
                        "Padatious could not learn %.80r; it keeps exact matches", job[1]
                    )
                    self._models[job] = None

    def _remove_folders(self, freed: set[Path]) -> None:
        in_use = {model.folder for model in self._models.values() if model}
        with suppress(OSError):
            for folder in set(self._cache_folder.iterdir()) - in_use:
                if folder in freed or folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)

    def _train(self, lines: Sequence[str], lang: str) -> _Model:
        from ovos_padatious import IntentContainer  # noqa: PLC0415 - optional, and slow to import

        samples = [
            Sentence(each).text for line in lines for each in sample(line, _SAMPLES_A_LINE) if each
        ]
        folder = self._cache_folder / sha256("\n".join(samples).encode()).hexdigest()[:32]
        network = IntentContainer(str(folder), disable_padaos=True)
        network.add_intent("intent", samples)
        network.train(debug=False)
        os.utime(folder)
        return _Model(folder, network, {_gist(each, lexicon(lang)) for each in samples})


def _gist(text: str, lexicon: Lexicon) -> frozenset[str]:
    sentence = Sentence(" ".join(word for word in text.split() if "{" not in word))
    words, idle = sentence.words, lexicon.cues(sentence).positions("idle")
    return frozenset([word for at, word in enumerate(words) if at not in idle] or words)


def _weight(words: Collection[str]) -> int:
    """As Padatious weighs them: long words say more."""
    return sum(len(word) ** 3 for word in words)
