"""Time as an explicit input: one instant, in a zone that somebody named."""

from contextlib import suppress
from pathlib import Path
from zoneinfo import TZPATH, ZoneInfo


def zone_named(name: object) -> ZoneInfo:
    # Some systems file their own zone in the database, as "localtime".
    if isinstance(name, str) and name != "localtime":
        with suppress(LookupError, OSError, ValueError):
            return ZoneInfo(name)
    raise ValueError(f"now must be an IANA time zone such as 'Europe/Lisbon', not {name!r:.60}")


def database_version() -> str | None:
    """The release of the system's time-zone database, such as "2025b", if it states one."""
    for folder in TZPATH:
        with suppress(OSError), Path(folder, "tzdata.zi").open(encoding="utf-8") as file:
            return file.readline().removeprefix("# version").strip()
    return None
