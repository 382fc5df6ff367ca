"""The entry point that vLLM calls in each of its processes."""

from __future__ import annotations

import importlib
import sys

from ._serving.hooks import follow_engines
from ._ttnn import watch_ttnn


def register() -> None:
    importlib.import_module("_ttcensus_hook")
    attach()


def attach(just_imported: str = "") -> None:
    """Attaches to the modules whose import has finished. The import hook calls it again for the others."""

    def is_ready(name: str) -> bool:
        spec = getattr(sys.modules.get(name), "__spec__", None)
        return name in sys.modules and (name == just_imported or not getattr(spec, "_initializing", False))

    if is_ready("vllm.v1.engine.core"):
        follow_engines(sys.modules["vllm.v1.engine.core"])
    if is_ready("ttnn"):
        watch_ttnn()
