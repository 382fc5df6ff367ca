"""The default name of a workload: the model's where that is known, and else the script's."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

_IN_HUGGING_FACE_CACHE = re.compile(r"models--[^/]*--([^/]+)/snapshots/")
_MODEL_ATTRIBUTES = (
    ("model_args", "model_name"),
    ("hf_config", "_name_or_path"),
    ("config", "_name_or_path"),
    ("model_name",),
)

_learnt: list[str] = []


def workload_name() -> str:
    """The C library would take the interpreter's name."""
    given = os.environ.get("TTCENSUS_WORKLOAD")
    if given or _learnt:
        return given or _learnt[0]
    return _stated_model() or ("vllm" if _is_vllm() else _script_name()) or "python"


def learn_model(generator: Any) -> None:
    """The first generator that is called names the process for good."""
    if not _learnt:
        own = _short(next(filter(None, (_follow(generator, path) for path in _MODEL_ATTRIBUTES)), ""))
        _learnt.append(_stated_model() or own or (type(generator).__name__ if _is_vllm() else workload_name()))


def _is_vllm() -> bool:
    return "vllm" in sys.modules or "vllm" in _script_name()


def _stated_model() -> str:
    if "ttnn" not in sys.modules:
        return ""
    option = re.search(r"\0(?:--model[\0=]|serve\0)([^-\0][^\0]*)", "\0".join(sys.argv)) if _is_vllm() else None
    return _short(os.environ.get("HF_MODEL") or (option[1] if option else "") or os.environ.get("LLAMA_DIR", ""))


def _follow(value: Any, path: tuple[str, ...]) -> str:
    """With data parallelism, a generator has a list of each."""
    for attribute in path:
        value = getattr(value[0] if isinstance(value, (list, tuple)) and value else value, attribute, None)
    return value if isinstance(value, str) else ""


def _short(model: str) -> str:
    cached = _IN_HUGGING_FACE_CACHE.search(model)
    return cached[1] if cached else model.rstrip("/").rpartition("/")[2]


def _script_name() -> str:
    arguments: list[str] = getattr(sys, "argv", None) or [""]
    if arguments[0] == "-m":
        # The module's packages are still being imported, and only the whole command line names it.
        command: list[str] = getattr(sys, "orig_argv", [])
        return command[-len(arguments)].rpartition(".")[2] if len(command) > len(arguments) else ""
    folder, file = os.path.split(arguments[0])
    if file == "__main__.py":
        return os.path.basename(folder)
    return "" if file.startswith("-") else os.path.splitext(file)[0]
