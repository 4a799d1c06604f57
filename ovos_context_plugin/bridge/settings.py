"""The plugin's own section of ``mycroft.conf``."""

from pathlib import Path
from typing import Any

from ovos_config import Configuration
from ovos_config.locations import get_xdg_data_save_path

from ..storage.base import Storage
from ..storage.opening import open_storage
from .topics import PLUGIN_ID


def settings() -> dict[str, Any]:
    return Configuration().get("intents", {}).get(PLUGIN_ID) or {}


def configured_storage() -> Storage:
    return open_storage(settings().get("storage"), Path(get_xdg_data_save_path(), "context"))
