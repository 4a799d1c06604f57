"""Benchmarks. Importing this points OVOS at scratch folders, so it must come first."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from ovos_context_plugin.tools.harness.scratch import use_scratch

_SCRATCH = TemporaryDirectory(ignore_cleanup_errors=True)
SCRATCH = Path(_SCRATCH.name)
if not os.environ.get("OVOS_CONTEXT_BENCHMARK"):  # a process that a rig started has its own
    os.environ["OVOS_CONTEXT_BENCHMARK"] = "1"
    use_scratch(SCRATCH)
