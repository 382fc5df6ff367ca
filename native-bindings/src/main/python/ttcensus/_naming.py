"""A workload's name and role. The default name is the model's where that is known, and otherwise the script's."""

from __future__ import annotations

import enum
import os
import re
import sys
from typing import Any, NamedTuple

from ._library import c_name
from ._serving import link

_IN_HUGGING_FACE_CACHE = re.compile(r"models--[^/]*--([^/]+)/snapshots/")
_MODEL_ATTRIBUTES = (
    ("model_args", "model_name"),
    ("hf_config", "_name_or_path"),
    ("config", "_name_or_path"),
    ("model_name",),
)

_model_name: list[str] = []


class Role(enum.Enum):
    """What a workload holds. Each value is the suffix of its name in the probe."""

    DECODE = b""
    PREFILL = b"-prefill"
    OTHER = b"-other"


class Workload(NamedTuple):
    name: str
    role: Role

    @staticmethod
    def parse(name: str) -> Workload:
        """Takes apart a name that the user gave, so that one which already names a prefill stays as it is."""
        suffix = Role.PREFILL.value.decode()
        if isinstance(name, str) and name.endswith(suffix):
            return Workload(name[: -len(suffix)], Role.PREFILL)
        return Workload(name, Role.DECODE)

    def encode(self) -> bytes:
        """The name that the probe is given. Nothing else adds a role's suffix."""
        return c_name(self.name) + self.role.value


def workload_name() -> str:
    """The default name. The C library's own default would be the interpreter's name."""
    given = os.environ.get("TTCENSUS_WORKLOAD")
    if given or _model_name:
        return given or _model_name[0]
    return _stated_model() or ("vllm" if _is_vllm() else _script_name()) or "python"


def learn_model(generator: Any) -> None:
    """The first generator that is called fixes the default name, unless an engine's first request has done so."""
    if not _model_name:
        engine = link.following()
        own = _short(next(filter(None, (_follow(generator, path) for path in _MODEL_ATTRIBUTES)), ""))
        _model_name.append(engine.name.decode(errors="ignore") if engine else _name_of(type(generator), own))
        link.announce(name=c_name(workload_name()))


def expect_model(generator: type) -> None:
    """Tells an engine what name to use if its first request comes before the generator's first call."""
    link.announce(name=c_name(workload_name() if _is_named() else _name_of(generator, "")))


def name_for_engine(model: str) -> str:
    """For an engine whose model has announced no name."""
    return workload_name() if _is_named() else _stated_model() or _short(model) or workload_name()


def _is_named() -> bool:
    return bool(_model_name or os.environ.get("TTCENSUS_WORKLOAD"))


def _name_of(generator: type, own: str) -> str:
    return _stated_model() or own or (generator.__name__ if _is_vllm() else workload_name())


def _is_vllm() -> bool:
    return "vllm" in sys.modules or "vllm" in _script_name()


def _stated_model() -> str:
    if "ttnn" not in sys.modules:
        return ""
    option = re.search(r"\0(?:--model[\0=]|serve\0)([^-\0][^\0]*)", "\0".join(sys.argv)) if _is_vllm() else None
    return _short(os.environ.get("HF_MODEL") or (option[1] if option else "") or os.environ.get("LLAMA_DIR", ""))


def _follow(value: Any, path: tuple[str, ...]) -> str:
    """Reads a chain of attributes. With data parallelism an attribute is a list, and its first item is used."""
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
