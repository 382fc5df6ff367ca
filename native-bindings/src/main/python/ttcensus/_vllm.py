"""The entry point that vLLM calls in each of its processes."""

from __future__ import annotations

import importlib.util
import sys

from ._ttnn import watch_ttnn


def register() -> None:
    if "ttnn" in sys.modules or importlib.util.find_spec("ttnn") is not None:
        watch_ttnn()
