"""Whether the probe is disabled, and warnings on stderr."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Callable, TypeVar

_Result = TypeVar("_Result")


def warn(message: str) -> None:
    """Writes one line to file descriptor 2, even if the program has replaced ``sys.stderr``."""
    with contextlib.suppress(OSError):
        os.write(2, f"ttcensus: {' '.join(message.split())}\n".encode(errors="replace"))


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def is_disabled() -> bool:
    return os.environ.get("TTCENSUS_DISABLE", "").lower() not in ("", "0", "false")


class Feature:
    """A part of the adapter that an unknown release of a library may break.

    Its first failure prints one warning, which begins with `loss`, and switches off only that part.
    """

    def __init__(self, loss: str) -> None:
        self.works = True
        self._loss = loss

    def fail(self, error: BaseException | str) -> None:
        worked, self.works = self.works, False
        if worked:
            warn(f"{self._loss}: {error if isinstance(error, str) else describe(error)}")

    def run(self, action: Callable[..., _Result], *arguments: Any) -> _Result | None:
        if self.works:
            try:
                return action(*arguments)
            except Exception as error:
                self.fail(error)
        return None
