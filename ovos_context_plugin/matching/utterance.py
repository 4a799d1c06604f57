"""One transcript, and what every intent needs to know of it. Each fact is found on first use."""

from datetime import datetime

from ..caching import unlocked_property
from ..language.lexicon import Cues, lexicon
from ..language.text import Sentence
from ..reading.acts import read_act
from ..reading.amounts import CALENDAR, amount_words
from ..reading.reply import MAX_CHARACTERS, Act
from ..reading.slots import AMOUNTS

MAX_REQUEST_WORDS = 50  # as in the stock engines; only an open form hears more
MAX_REQUEST_LENGTH = 2000


class Utterance:
    """What was said, in which language, and when."""

    def __init__(self, text: str, lang: str, now: datetime) -> None:
        self.text, self.lang, self.now = text, lang, now

    @unlocked_property
    def sentence(self) -> Sentence:
        """Cut off just past the limit, which is enough to refuse it."""
        return Sentence(self.text[: MAX_CHARACTERS + 1])

    @property
    def could_be_request(self) -> bool:
        """Whether it is short enough to match against intents."""
        is_short = len(self.text) <= MAX_REQUEST_LENGTH
        return is_short and 0 < len(self.sentence.words) <= MAX_REQUEST_WORDS

    @unlocked_property
    def cues(self) -> Cues:
        """Its cue words."""
        return lexicon(self.lang).cues(self.sentence)

    @unlocked_property
    def act(self) -> Act | None:
        """What it does as the reply to a yes-or-no question."""
        return read_act(self.cues)

    @unlocked_property
    def act_for_now(self) -> Act | None:
        """The same for a handler with no slots, which would act on "yes, tomorrow" today."""
        may_put_off = self.act is Act.AGREED and "question" not in self.cues.said
        if may_put_off and amount_words(self.sentence, self.lang, self.now, ("date", "time")):
            return Act.WAVERED
        return self.act

    @unlocked_property
    def amounts(self) -> set[int]:
        """The positions of its numbers, days, times and durations."""
        return amount_words(self.sentence, self.lang, self.now, AMOUNTS)

    @unlocked_property
    def moments(self) -> set[int]:
        """The positions of the words that say when."""
        days = amount_words(self.sentence, self.lang, self.now, CALENDAR)
        return days | self.cues.positions("later")
