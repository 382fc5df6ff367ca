"""Finds the classes that may be generators, which have no fixed module or base class."""

from __future__ import annotations

import builtins
import inspect
import sys
import types
from typing import Any, Callable, Iterator

from .generators import METHODS, callers
from .steps import Steps


class Discovery:
    def __init__(self, wrap: Callable[[type], None], steps: Steps) -> None:
        self._wrap = wrap
        self._steps = steps
        self._known_callers: set[types.CodeType] = set()
        self._last_code: tuple[types.CodeType | None, bool] = (None, False)

    def start(self) -> None:
        """Searches the classes that exist, and then watches class statements."""
        self._search()
        real = builtins.__build_class__

        def build(*arguments: Any, **keywords: Any) -> Any:
            built = real(*arguments, **keywords)
            if isinstance(built, type):
                self._steps.feature.run(self._wrap, built)
            return built

        def choose(_: object) -> object:
            caller = sys._getframe().f_back
            return build if caller and self._steps.feature.run(self._defines_generator, caller.f_code) else real

        # Some metaclasses read their caller's frame. A property returns before the call, so it adds no frame.
        builtins.__build_class__ = type("__build_class__", (), {"__call__": property(choose)})()

    def check_callers(self) -> None:
        """Finds a class that got its methods without a class statement, once one of them calls an op."""
        if not self._steps.is_in_call():
            running = {code for code in callers() if code.co_name in METHODS} - self._known_callers
            if running:
                self._known_callers |= running
                self._steps.feature.run(self._search)

    def _search(self) -> None:
        for found in _classes():
            self._wrap(found)

    def _defines_generator(self, code: types.CodeType) -> bool:
        last, answer = self._last_code
        if code is not last:
            bodies = (each for each in code.co_consts if isinstance(each, types.CodeType))
            answer = any(
                not body.co_flags & inspect.CO_OPTIMIZED and METHODS.intersection(body.co_names) for body in bodies
            )
            self._last_code = (code, answer)
        return answer


def _classes() -> Iterator[type]:
    seen, waiting = set(), [object]
    while waiting:
        for found in type.__subclasses__(waiting.pop()):
            if id(found) not in seen:
                seen.add(id(found))
                waiting.append(found)
                yield found
