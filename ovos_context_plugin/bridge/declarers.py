"""Tell where a declaration stands among those that its skill has sent."""

from enum import Enum, auto

_MAX_WRITERS = 4096


class Standing(Enum):
    NEXT = auto()
    STALE = auto()
    """Repeated, or overtaken by a later one."""
    AFTER_GAP = auto()
    NEW_WRITER = auto()
    """From another load of a skill already heard: usually a newer one, but not if it is late."""


class Declarers:
    """Each load of a skill is one writer, which numbers its declarations."""

    def __init__(self) -> None:
        self._latest: dict[str, int] = {}
        self._skill_ids: set[str] = set()

    def hear(self, skill_id: str, writer: str, number: int, *, is_whole: bool) -> Standing:
        latest = self._latest.get(writer, -1)
        if number <= latest:
            return Standing.STALE
        is_new_writer = writer not in self._latest and skill_id in self._skill_ids
        self._skill_ids.add(skill_id)
        self._latest.pop(writer, None)
        self._latest[writer] = number
        if len(self._latest) > _MAX_WRITERS:
            del self._latest[next(iter(self._latest))]
        if is_new_writer:
            return Standing.NEW_WRITER
        return Standing.NEXT if is_whole or number == latest + 1 else Standing.AFTER_GAP
