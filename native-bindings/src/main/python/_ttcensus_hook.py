"""Attaches ttcensus to ttnn and to vLLM's engine once the program has imported them. Until then it loads nothing."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Sequence


WATCHED = ("ttnn", "vllm.v1.engine.core")


class Finder:
    """Finds a watched module as the other finders would, and wraps its loader to learn when the import has finished."""

    _searching = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in WATCHED or self._searching:
            return None
        import importlib.util

        self._searching = True
        try:
            spec: Any = None if name in sys.modules else importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = Loader(spec.loader)
        found: ModuleSpec | None = spec
        return found


class Loader:
    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._real
        self._real.exec_module(module)
        try:
            from ttcensus._vllm import attach

            attach(module.__name__)
        except Exception as error:
            import contextlib

            with contextlib.suppress(OSError):
                os.write(2, f"ttcensus: not watching {module.__name__}: {error!r}\n".encode(errors="replace"))


sys.meta_path.insert(0, Finder())
