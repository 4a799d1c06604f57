"""The plugin's own section of ``mycroft.conf``."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from ovos_config import Configuration
from ovos_config.locations import get_xdg_data_save_path
from ovos_utils.log import LOG

from ..storage.base import Storage
from .topics import PLUGIN_ID

_TRANSCRIPT_DAYS = 30


class Settings:
    """As they stand when this is made. A malformed one is logged, and takes its safe default."""

    def __init__(self, section: Mapping[str, Any] | None = None) -> None:
        self.section = {
            **(Configuration().get("intents", {}).get(PLUGIN_ID) or {}),
            **(section or {}),
        }
        self.constants: Mapping[str, Any] = self._get("global", {}, dict)
        self.trusts_identity: bool = self._get("trust_identity", False, bool)
        days = self._get("transcript_days", _TRANSCRIPT_DAYS, int, float)
        self.transcript_days: float = max(days, 0) if self._get("transcripts", False, bool) else 0
        """How long transcripts are kept; 0 when they are off."""

    @cached_property
    def storage(self) -> Storage:
        from ..storage.opening import open_storage  # noqa: PLC0415 - most turns need none

        return open_storage(self.section.get("storage"), Path(get_xdg_data_save_path(), "context"))

    def _get(self, name: str, default: Any, *kinds: type) -> Any:
        if (value := self.section.get(name)) is None:
            return default
        if isinstance(value, kinds) and (bool in kinds or not isinstance(value, bool)):
            return value
        LOG.error(f"The setting {name!r} of {PLUGIN_ID} must be a {kinds[-1].__name__}; ignored")
        return default
