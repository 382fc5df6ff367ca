"""Makes the adapter's thread release the GIL often, so that decode does not wait for it."""

from __future__ import annotations

import time
from typing import Iterator, Sequence, TypeVar

_Item = TypeVar("_Item")

_ITEMS_BETWEEN_PAUSES = 128


class Yielder:
    """Otherwise Python would let a busy thread keep the GIL for 5 ms, a large part of a token's time."""

    def __init__(self) -> None:
        self._left = _ITEMS_BETWEEN_PAUSES

    def over(self, items: Sequence[_Item]) -> Iterator[_Item]:
        for item in items:
            yield item
            self._left -= 1
            if self._left == 0:
                self._left = _ITEMS_BETWEEN_PAUSES
                time.sleep(1e-6)
