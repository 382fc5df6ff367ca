"""A stand-in for the little of torch that a generator's arguments and results need."""

from __future__ import annotations

from typing import Any


class Tensor:
    def __init__(self, values: list[Any]) -> None:
        self._values = values
        self.shape = (len(values), *([len(values[0])] if isinstance(values[0], list) else []))

    def tolist(self) -> list[Any]:
        return list(self._values)
