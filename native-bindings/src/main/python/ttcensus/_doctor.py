"""Says which source of times this Python would have, as JSON on the last line. It opens no device."""

from __future__ import annotations

import importlib
import importlib.metadata
import json
from typing import Any

from ._process import describe
from ._ttnn import source


def _times(ttnn: Any) -> tuple[str, str]:
    fallback = source.without_times(ttnn, source.ABSENT)
    if source.has_realtime(ttnn):
        otherwise = "the device profiler" if source.has_device_profiler(ttnn) else "none"
        times = f"the real-time profiler where it is active, and otherwise {otherwise}"
        return f"{times}. It is inactive {source.WHERE_INACTIVE}", ""
    if source.has_device_profiler(ttnn):
        return "the device profiler", ""
    return "none, since its ttnn has no real-time profiler. Steps are timed, and ops counted", fallback.times_remedy


def _is_plugin() -> bool:
    try:
        return any(
            each.group == "vllm.general_plugins" for each in importlib.metadata.distribution("ttcensus").entry_points
        )
    except importlib.metadata.PackageNotFoundError:
        return False


def main() -> None:
    try:
        times, remedy = _times(importlib.import_module("ttnn"))
    except Exception as error:
        times, remedy = (
            f"none, since it cannot import ttnn ({describe(error)})",
            "Pass --python with the Python that runs the model.",
        )
    print("\n" + json.dumps({"times": times, "remedy": remedy, "plugin": _is_plugin()}))


if __name__ == "__main__":
    main()
