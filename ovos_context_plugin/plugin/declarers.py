"""Tell where a declaration stands among those that its skill has sent."""

from enum import Enum, auto


class Standing(Enum):
    NEXT = auto()
    STALE = auto()
    """Repeated, or overtaken by a later one."""
    AFTER_GAP = auto()
    STRANGER = auto()
    """From another load of the skill: a newer one, or a dead one whose message is late."""
    SUCCESSOR = auto()


class Declarers:
    """Each load of a skill is one writer, which numbers its declarations.

    One writer holds the skill. Another takes over by naming the holder, whose name it can have
    learnt only by outliving it. Clocks cannot settle this: many devices set theirs after boot.
    """

    def __init__(self) -> None:
        self.holders: dict[str, str] = {}
        self._latest: dict[str, int] = {}

    def hear(
        self, skill_id: str, writer: str, number: int, succeeds: object, *, is_whole: bool
    ) -> Standing:
        holder, latest = self.holders.get(skill_id, writer), self._latest.get(skill_id, -1)
        if writer != holder and not (is_whole and succeeds == holder):
            return Standing.STRANGER
        if writer == holder and number <= latest:
            return Standing.STALE
        self.holders[skill_id], self._latest[skill_id] = writer, number
        if writer != holder:
            return Standing.SUCCESSOR
        return Standing.NEXT if is_whole or number == latest + 1 else Standing.AFTER_GAP
