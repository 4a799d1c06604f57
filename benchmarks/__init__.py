"""Benchmarks. Importing this points OVOS at scratch folders, so it must come first."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ovos_context_plugin.harness.scratch import use_scratch

_SCRATCH = TemporaryDirectory(ignore_cleanup_errors=True)
SCRATCH = Path(_SCRATCH.name)
use_scratch(SCRATCH)
